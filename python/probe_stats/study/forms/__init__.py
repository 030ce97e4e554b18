"""What the reviewer's and the teachers' forms share: the page, the workbook and the way back."""
