system-enoent = No such file or directory
system-eacces = Permission denied, or another program (such as Excel) has the file open
system-enospc = No space left on device
system-eisdir = Is a directory
system-enotdir = Not a directory
