Sites:
  schemas:
    Site: {+: Owned, name: string, location: string, latitude: number, longitude: number}
  routes:
    GET /sites: {summary: List sites, lists: Site}
    GET /sites/{name}: {summary: Read a site, returns: Site}
    PUT /sites/{name}:
      summary: Make a site
      body: {location: string Latitude and longitude, visibility: private|tenant|global}
      returns: Site
    POST /sites/{name}:
      summary: Change a site
      body: {location: string, new_name: string, visibility: private|tenant|global}
      returns: Site
    DELETE /sites/{name}: {summary: Delete a site, status: 204}
