system-enoent = 文件或文件夹不存在
system-eacces = 没有权限，或者文件正被其他程序（如 Excel）占用
system-enospc = 磁盘空间不足
system-eisdir = 这是文件夹，不是文件
system-enotdir = 这不是文件夹
