# Reactive Resume behind the gateway. Point the domain at this host, then run
# this in the folder of this file:
#
#   echo "DOMAIN=resumes.example.com" > .env
#   echo "AUTH_SECRET=$(openssl rand -hex 32)" >> .env
#   echo "DATABASE_PASSWORD=$(openssl rand -hex 16)" >> .env
#   docker compose up --detach --build
#
# Assistants then connect to https://resumes.example.com/mcp. Reactive Resume's settings
# are those of version 5.2.7. Until you add its SMTP_* ones, it writes its mail to its log.
# These services have never been started: only `docker compose config` has checked the file.
name: resumes

services:
  gateway:
    build: ../..
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN:?set DOMAIN to the site's public name, such as resumes.example.com}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - gateway:/data
    networks: [front]
    # The image does not run as root.
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 0
    # Writes that are under way get time to finish.
    stop_grace_period: 1m

  reactive-resume:
    image: amruthpillai/reactive-resume:latest
    restart: unless-stopped
    environment:
      APP_URL: https://${DOMAIN}
      AUTH_SECRET: ${AUTH_SECRET:?set AUTH_SECRET to a long random text}
      DATABASE_URL: postgresql://resumes:${DATABASE_PASSWORD}@database:5432/resumes
    volumes:
      - uploads:/app/data
    networks: [front, back]
    depends_on:
      database: {condition: service_healthy}

  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: resumes
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set DATABASE_PASSWORD to random letters and digits}
    volumes:
      - database:/var/lib/postgresql
    networks: [back]
    healthcheck:
      # Over TCP, since the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=resumes]
      interval: 5s
      retries: 20

networks:
  front:
  back: {internal: true}

volumes:
  gateway:
  uploads:
  database:
