# Put your profiles in config/profiles/ and your secrets in config/secrets.env, readable by user 1000.
services:
  papers:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 30s # a message on its way gets time to arrive
    ports:
      - "127.0.0.1:8765:8765"
    environment:
      RECOMMEND_PUBLIC_URL: ${RECOMMEND_PUBLIC_URL:-}
    volumes:
      - ./config:/config:ro
      - data:/data
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
