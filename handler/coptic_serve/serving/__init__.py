"""The TorchServe handler, its routes and the web page."""
