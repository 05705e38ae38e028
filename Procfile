web: HOST=0.0.0.0 DATABASE_URL="${DATABASE_URL:?Set it to PostgreSQL, because this host discards its disk}" exec python -m bot serve
