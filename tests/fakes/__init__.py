"""Stand-ins for the services that Tutti drives. They listen on loopback only."""
