#pragma once

#include "api/http/router.hpp"
#include "core/value.hpp"

// Each YAML file in this folder describes one area of the API, in a shorthand for OpenAPI:
//
//   Sites:                                     # the area; unique among the files
//     schemas:
//       Site: {+: Owned, name: string, latitude: number In degrees}   # + takes in other schemas
//     routes:
//       GET /sites: {summary: List sites, lists: Site}        # brings the lists' parameters
//       PUT /sites/{name}:
//         summary: Make a site
//         description: Optional.
//         query: {force: boolean}              # `headers` likewise
//         body: {location!: string, tags: [string]}           # ! marks what is required
//         status: 201                          # 200 unless given
//         returns: Site                        # JSON, unless `media_type` says otherwise
//         public: true                         # needs no credentials
//
// A type is a list of one type, a map of types, or a word followed by an optional description. The
// word is a schema's name, choices such as `a|b`, or one of string, integer, number, boolean, time,
// object, binary and any. Whatever is not required may be null.

namespace tutti::api {

/// OpenAPI 3, with an operation for each of the router's routes, whether it is described or not.
[[nodiscard]] Map openapi_document(const http::Router& router);

}  // namespace tutti::api
