# A team's server behind TLS. docs/deployment/README.md has the steps.
name: vilod

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-vilod: &vilod
  <<: *service
  build: .
  init: true
  environment:
    VILOD_DATABASE_URL: postgresql://vilod@db/vilod
    # Apart from the URL, where some characters would need escaping.
    PGPASSWORD: &password ${VILOD_DATABASE_PASSWORD:?set it in .env, as docs/deployment/README.md shows}
    VILOD_PUBLIC_URL: ${VILOD_PUBLIC_URL:?set it in .env, such as https://labels.example.org}
    # Docker's networks. The app has no port of its own, so only the proxy calls it from these.
    VILOD_TRUST_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    # For buckets. Each is passed on only if .env sets it.
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
  volumes:
    - data:/data
    - cache:/cache
    - ${VILOD_IMAGES:-./images}:/images:ro
  networks: [default, database]

services:
  app:
    <<: *vilod
    command: [vilod, serve, --host, 0.0.0.0, --no-worker]
    depends_on:
      db:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8450/api/health")
      interval: 10s
      start_period: 60s

  worker:
    <<: *vilod
    command: [vilod, worker]
    depends_on:
      app:
        condition: service_healthy

  db:
    <<: *service
    image: postgres:17
    user: postgres
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
      - ./deploy/postgres.sql:/docker-entrypoint-initdb.d/vilod.sql:ro
    networks: [database]
    healthcheck:
      # Over TCP, on which the first start's temporary server does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 5s
      start_period: 60s

  proxy:
    <<: *service
    image: nginxinc/nginx-unprivileged:stable
    user: "101"
    ports: ["80:8080", "443:8443"]
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/vilod/tls:ro
    depends_on:
      app:
        condition: service_healthy
        # nginx looks the app's address up once.
        restart: true

networks:
  database:
    internal: true

volumes:
  data:
  cache:
  database:
