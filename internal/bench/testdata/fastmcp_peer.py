"""FastMCP over an OpenAPI document. Arguments: the API's base URL, its key, and a port."""
import sys

import httpx
from fastmcp import FastMCP

api, key, port = sys.argv[1:]
client = httpx.AsyncClient(base_url=api, headers={"x-api-key": key})
server = FastMCP.from_openapi(httpx.get(api + "/openapi.json").json(), client=client)
server.run("http", show_banner=False, host="127.0.0.1", port=int(port), log_level="warning", json_response=True)
