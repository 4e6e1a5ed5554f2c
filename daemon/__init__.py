"""The service: it fetches, ranks and delivers on a schedule, and serves the web inbox."""
