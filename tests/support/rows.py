"""Everything that a service's database holds, in a form that is the same on both kinds."""

from django.apps import apps
from django.db import connections
from django.db.utils import load_backend

from docimo.web.config import read_config
from docimo.web.sealing.keys import KEY_TABLE


def everything(service):
    """Read through today's models, so a table or column that is missing fails.

    The key is left out, because each restore wraps it anew.
    """
    given = read_config(service.environment | {"DOCIMO_DATA": str(service.data)}).database
    database = connections.configure_settings({"default": given})["default"]
    connections["service"] = load_backend(database["ENGINE"]).DatabaseWrapper(database, "service")
    try:
        return {
            model._meta.db_table: [
                {name: bytes(v) if isinstance(v, memoryview) else v for name, v in row.items()}
                for row in model._base_manager.using("service").order_by("pk").values()
            ]
            for model in apps.get_models(include_auto_created=True)
            if model._meta.db_table != KEY_TABLE
        }
    finally:
        connections["service"].close()
        del connections["service"]
