"""Chapter 11's playground: any model on a built-in table, an uploaded file or a drawing."""
