package locker

// inertTypes are the kinds of file that a browser shows without running anything in them.
var inertTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".webm": "video/webm", ".json": "application/json",
	".md": "text/plain; charset=utf-8", ".txt": "text/plain; charset=utf-8", ".log": "text/plain; charset=utf-8",
}
