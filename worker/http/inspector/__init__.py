"""The inspector's files. They hold no data, so they need no token."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse

_FOLDER = Path(__file__).with_name("static")
# Not left to `mimetypes`: some systems call JavaScript plain text, which browsers refuse to run.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
FILES = {"/": (_FOLDER / "index.html", "text/html")} | {
    f"/inspector/{file.relative_to(_FOLDER).as_posix()}": (file, _TYPES[file.suffix])
    for file in _FOLDER.rglob("*")
    if file.suffix in _TYPES
}
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser refuses every string that is assigned as markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
}


async def inspector(request: Request) -> FileResponse:
    file, media_type = FILES[request.scope["path"]]
    return FileResponse(file, media_type=media_type, headers=_HEADERS)


router = APIRouter(include_in_schema=False)
for _path in FILES:
    router.add_api_route(_path, inspector)
