join-comma = {", "}
join-semicolon = {"; "}
join-space = {" "}
join-line = {"\u000A"}
join-and = {" and "}
join-or = {" or "}
join-plus = {" + "}
