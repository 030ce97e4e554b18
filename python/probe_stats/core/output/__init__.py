"""One description of a document, and a writer for each of its forms. Knows nothing of studies."""
