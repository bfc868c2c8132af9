from coptic_serve.cli import main

raise SystemExit(main())
