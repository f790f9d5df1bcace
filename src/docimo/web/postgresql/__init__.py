"""Django's PostgreSQL backend, with the service's rules on connections."""
