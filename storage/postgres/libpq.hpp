#pragma once

#include <libpq-fe.h>

#include "core/shared_library.hpp"

namespace tutti::postgres {

/// The functions of libpq that we use. It is loaded on first use, so that a manager on SQLite
/// neither needs it nor pays for it at each start.
struct Libpq {
  SharedLibrary library{"libpq.so.5"};

  TUTTI_IMPORT(library, PQconnectdbParams);
  TUTTI_IMPORT(library, PQconninfoParse);
  TUTTI_IMPORT(library, PQconninfoFree);
  TUTTI_IMPORT(library, PQfinish);
  TUTTI_IMPORT(library, PQstatus);
  TUTTI_IMPORT(library, PQerrorMessage);
  TUTTI_IMPORT(library, PQtransactionStatus);
  TUTTI_IMPORT(library, PQsetNoticeProcessor);
  TUTTI_IMPORT(library, PQexec);
  TUTTI_IMPORT(library, PQprepare);
  TUTTI_IMPORT(library, PQexecPrepared);
  TUTTI_IMPORT(library, PQclear);
  TUTTI_IMPORT(library, PQresultStatus);
  TUTTI_IMPORT(library, PQresultErrorField);
  TUTTI_IMPORT(library, PQntuples);
  TUTTI_IMPORT(library, PQnfields);
  TUTTI_IMPORT(library, PQftype);
  TUTTI_IMPORT(library, PQgetvalue);
  TUTTI_IMPORT(library, PQgetlength);
  TUTTI_IMPORT(library, PQgetisnull);
  TUTTI_IMPORT(library, PQcmdTuples);
  TUTTI_IMPORT(library, PQsocket);
  TUTTI_IMPORT(library, PQconsumeInput);
  TUTTI_IMPORT(library, PQnotifies);
  TUTTI_IMPORT(library, PQfreemem);
};

/// Throws Error if the library is not installed.
[[nodiscard]] inline const Libpq& libpq() {
  static const Libpq functions;
  return functions;
}

}  // namespace tutti::postgres
