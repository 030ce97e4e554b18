from probe_stats.cli import main

main()
