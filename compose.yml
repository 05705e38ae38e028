# Put POSTGRES_PASSWORD (letters and digits) and the bot's settings in .env, then: docker compose up
# For a local model, add --profile ollama and set DRAFTGATE_MODEL=ollama:MODEL.
services:
  draftgate:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    env_file:
      - path: .env
        required: false
    environment:
      HOST: 0.0.0.0
      PORT: "3000"
      DATABASE_URL: postgresql://draftgate:${POSTGRES_PASSWORD:?Set it in .env}@postgres/draftgate
      OLLAMA_BASE_URL: ${OLLAMA_BASE_URL:-http://ollama:11434/v1}
      OLLAMA_CONTEXT_LENGTH: &context ${OLLAMA_CONTEXT_LENGTH:-4096}
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: draftgate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=draftgate]
      interval: 2s
      retries: 30

  ollama:
    image: ollama/ollama
    profiles: [ollama]
    restart: unless-stopped
    environment:
      OLLAMA_CONTEXT_LENGTH: *context
    volumes:
      - ollama:/root/.ollama

volumes:
  postgres:
  ollama:
