package specs

import "strings"

func stepDefinitions() properties {
	step := verbSchemas()
	return properties{
		"step": anyOf(schema{"enum": []string{"reload", "back"}},
			object(step, optionKeys(), properties{"with": callKeys()["with"]}).requiresOne(verbNames()...)),
		"steps": listOf(ref("step")).with("minItems", 1),
	}
}

func targetDefinitions() properties {
	return properties{
		"target": anyOf(ref("filled"), object(targetKeys()).requiresOne(targetKinds...)),
		"role":   enum(strings.Fields(roles)...),
	}
}

func targetKeys() properties {
	text := ref("filledPattern")
	return properties{
		"role": ref("role"), "label": text, "text": text, "placeholder": text, "testId": text, "alt": text, "title": text,
		"css": ref("filled"), "xpath": ref("filled"), "name": text, "exact": ref("flag"), "hasText": text,
		"nth":    anyOf(schema{"type": "integer"}, enum("first", "last")),
		"within": ref("target"), "frame": ref("target"),
		"has": ref("target"), "hasNot": ref("target"), "hasNotText": text, "visible": ref("flag"), "level": integer(1, unbounded),
		"checked": ref("flag"), "disabled": ref("flag"), "expanded": ref("flag"), "pressed": ref("flag"), "selected": ref("flag"),
	}
}

func optionKeys() properties {
	return properties{"timeout": ref("duration"), "knownIssue": ref("filled"), "heal": ref("flag")}
}

func callKeys() properties {
	return properties{"flow": ref("filled"), "with": mapOf(ref("text")).says("The values of the flow's parameters.")}
}

func decimal() schema { return anyOf(schema{"type": "number"}, ref("variable")) }

func matcherKeys() properties {
	count := integer(0, unbounded)
	keys := properties{
		"toHaveText":      oneOrMore(ref("pattern")),
		"toContainText":   anyOf(ref("filledPattern"), listOf(ref("filledPattern")).with("minItems", 1)),
		"toHaveValue":     ref("pattern"),
		"toHaveCount":     anyOf(count, object(properties{"min": count, "max": count}).with("minProperties", 1)),
		"toHaveCSS":       mapOf(ref("pattern")).with("minProperties", 1),
		"toBeInViewport":  anyOf(ref("flag"), object(properties{"ratio": decimal()}).requires("ratio")),
		"toHaveAttribute": anyOf(ref("filled"), mapOf(ref("pattern")).with("minProperties", 1)),
		"toContainClass":  ref("filled"),
		"toHaveURL":       ref("filledPattern"),
		"toHaveTitle":     ref("pattern"),

		"toMatchAriaSnapshot": anyOf(ref("filled"), listOf(schema{}).with("minItems", 1)).says("An outline of roles and names, in Playwright's form."),
		"toHaveScreenshot":    pictureSchema(),
	}
	for _, kind := range matcherKinds {
		if keys[kind.name] == nil && strings.HasPrefix(kind.name, "toBe") {
			keys[kind.name] = ref("flag")
		}
	}
	return keys
}

func expectSchema() schema {
	var names []string
	for _, kind := range matcherKinds {
		names = append(names, kind.name)
	}
	negated := object(matcherKeys()).with("minProperties", 1)
	hasMatcher := append(eachRequired(names), schema{"properties": properties{"not": {"type": "object"}}}.requires("not"))
	return object(optionKeys(), targetKeys(), matcherKeys(), properties{"not": anyOf(ref("flag"), negated)}).with("anyOf", hasMatcher)
}

func verbSchemas() properties {
	text, filled, status, method := ref("text"), ref("filled"), integer(100, 599), enum(methods...)
	long := func(keys ...properties) schema {
		keys = append(keys, optionKeys())
		return object(keys...)
	}
	on := func(keys properties) schema { return long(targetKeys(), keys).requiresOne(targetKinds...) }
	bare := func(s schema) schema { return anyOf(filled, s) }
	modifiers := oneOrMore(enum("Alt", "Control", "Meta", "Shift", "ControlOrMeta"))
	point := object(properties{"x": decimal(), "y": decimal()}).requires("x", "y").says("In CSS pixels, from the top left of the element.")
	pointer := properties{"modifiers": modifiers, "position": point}
	click := properties{"button": enum("left", "right", "middle"), "modifiers": modifiers, "position": point}
	paths := mapOf(schema{}).with("minProperties", 1).says("Dotted paths in the JSON, each with its value.")
	saved := mapOf(filled).says("Variables, each with a dotted path in the JSON reply.")
	texts := mapOf(ref("pattern")).with("minProperties", 1)
	again := func() schema { return anyOf(schema{"const": true}, long(properties{"status": status})) }
	return properties{
		"goto":     bare(long(properties{"url": filled, "status": status}).requires("url")).says("Open a URL. A status of 400 or more fails unless it is expected."),
		"reload":   again().says("Load the page again."),
		"back":     again().says("Go back one page."),
		"click":    bare(on(click)).says("Click an element. A bare string is its visible text."),
		"dblclick": bare(on(click)).says("Double-click an element."),
		"hover":    bare(on(pointer)).says("Move the pointer over an element."),
		"tap":      bare(on(pointer)).says("Touch an element."),
		"fill":     on(properties{"value": text}).requires("value").says("Replace a field's text."),
		"type":     on(properties{"value": text}).requires("value").says("Enter text key by key."),
		"press":    bare(long(targetKeys(), properties{"key": filled}).requires("key")).says("Press a key or a chord, such as Enter or Control+A."),
		"check":    bare(on(nil)).says("Tick a checkbox or a radio button."),
		"uncheck":  bare(on(nil)).says("Untick a checkbox."),
		"select":   on(properties{"value": oneOrMore(text)}).requires("value").says("Choose options by value or label."),
		"drag":     long(properties{"from": ref("target"), "to": ref("target"), "sourcePosition": point, "targetPosition": point}).requires("from", "to").says("Drag one element onto another."),
		"scroll": bare(long(targetKeys(), properties{"until": ref("target"), "to": enum(edges...)}).with("minProperties", 1)).
			says("Bring an element into view, or scroll its content or the page: to an edge, or until something shows."),
		"clock": bare(long(properties{"time": filled, "frozen": ref("flag")}).requires("time")).says("Set the date and time that pages are told."),
		"expectRequest": bare(long(properties{
			"url": ref("filledPattern"), "method": method, "query": texts, "headers": texts, "json": paths, "form": texts,
			"body": ref("filledPattern"), "status": status, "expect": paths, "save": saved, "count": integer(0, unbounded),
		}).requires("url")).says("Wait until the page has made such a request, since the latest action."),
		"upload":   on(properties{"files": oneOrMore(filled)}).requires("files").says("Choose files, by their paths from this file."),
		"download": bare(on(properties{"filename": ref("filledPattern"), "contains": ref("filledPattern")})).says("Click an element, and check the file that it downloads."),
		"dialog": anyOf(enum("accept", "dismiss"), long(properties{
			"action": enum("accept", "dismiss"), "answer": text, "message": ref("filledPattern"),
		}).with("anyOf", eachRequired([]string{"action", "answer"}))).says("Say how to answer the next dialog."),
		"tab": anyOf(enum("new", "close"), integer(0, unbounded), long(properties{"open": filled}).requires("open")).
			says("Go to the tab that the page opened, close this one, go to the nth, or open one."),
		"use": bare(long(callKeys()).requires("flow")).says("Run a flow: its name, or the path of a .flow.yaml file."),
		"request": bare(long(properties{
			"method": method, "url": filled, "headers": mapOf(text), "json": {}, "form": mapOf(oneOrMore(text)), "body": text,
			"status": status, "expect": paths, "save": saved,
		}).requires("url")).says("Make an HTTP call with the browser's cookies."),
		"mock": long(properties{
			"url": ref("filledPattern"), "method": method, "status": integer(200, 599), "headers": mapOf(text),
			"contentType": filled, "json": {}, "body": text, "file": filled, "abort": ref("flag"), "delay": ref("duration"),
		}).requires("url").says("Answer matching requests in place of the server."),
		"save": long(targetKeys(), properties{
			"as": filled, "from": enum(saveSources...), "attribute": filled, "key": filled, "path": filled,
		}).requires("as").says("Keep a value for later steps, as ${name}."),
		"screenshot": bare(long(properties{"name": filled, "fullPage": ref("flag")}).requires("name")).says("Add a named screenshot to the evidence."),
		"evaluate":   bare(long(properties{"script": filled, "as": filled, "equals": {}}).requires("script")).says("Run JavaScript in the page."),
		"expect":     expectSchema().says("Wait until all its matchers hold."),
	}
}
