"""Writing the exports. It stands above the pages and the API, because the static copy is made of them."""
