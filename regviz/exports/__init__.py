"""What can be downloaded: tables, a script and a page that plays on its own."""
