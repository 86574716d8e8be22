from tests.http.support import _model, front, model, serve, transport, url, web

__all__ = ["_model", "front", "model", "serve", "transport", "url", "web"]
