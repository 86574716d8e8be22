"""Setting a pair up."""

from pixie.turn.character import CharacterSetup
from pixie.worker.http.api.exposing import PartRoutes

routes = PartRoutes(CharacterSetup, "Character")
routes.expose("PATCH /settings", CharacterSetup.configure)
routes.expose("GET /seeds", CharacterSetup.seeds)
routes.expose("POST /seeds", CharacterSetup.add_seed)
routes.expose("DELETE /seeds/{seed_id}", CharacterSetup.remove_seed)
routes.expose("POST /seeds/{seed_id}/restore", CharacterSetup.restore_seed)
