join-comma = 、
join-semicolon = ；
join-space = {""}
join-line = {"\u000A"}
join-and = 和
join-or = 或
join-plus = {" + "}
