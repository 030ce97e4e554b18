list-more = { $shown } and { $more } more
