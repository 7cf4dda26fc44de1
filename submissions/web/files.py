"""Zips that are made for one request."""

import io

from django.http import FileResponse, Http404, HttpRequest


def zip_attachment(data: bytes | None, name: str) -> FileResponse:
    if data is None:
        raise Http404
    return FileResponse(
        io.BytesIO(data), as_attachment=True, filename=f"{name}.zip", content_type="application/octet-stream"
    )


def site_address(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")
