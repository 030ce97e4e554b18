list-more = { $shown }，以及另外 { $more } 个
