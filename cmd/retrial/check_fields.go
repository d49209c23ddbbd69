package main

import "retrial/specs"

// fields are the members of one JSON object.
type fields map[string]any

// fieldsOf names what `check --json` prints of each struct of package specs. The names are promised to users, so
// they stand here and do not follow those in Go. It is nil for any other value.
func fieldsOf(value any) fields {
	if found := settingFields(value); found != nil {
		return found
	}
	switch v := value.(type) {
	case specs.Test:
		return fields{
			"file": v.File, "name": v.Name, "id": v.ID, "tags": v.Tags, "retries": v.Retries, "timeout": v.Timeout, "skip": v.Skip,
			"knownIssue": v.KnownIssue, "browsers": v.Browsers, "devices": v.Devices,
			"login": v.Login, "before": v.Before, "steps": v.Steps, "after": v.After,
		}
	case specs.Login:
		return fields{"key": v.Key, "steps": v.Steps}
	case specs.Step:
		return fields{
			"verb": v.Verb, "timeout": v.Timeout, "knownIssue": v.KnownIssue, "noHeal": v.NoHeal, "target": v.Target, "to": v.To,
			"value": v.Value, "values": v.Values, "status": v.Status, "button": v.Button, "modifiers": v.Modifiers,
			"at": v.At, "toAt": v.ToAt, "edge": v.Edge, "key": v.Key, "fullPage": v.FullPage, "saveAs": v.SaveAs, "from": v.From,
			"equals": v.Equals, "matchers": v.Matchers, "dialog": v.Dialog, "tab": v.Tab, "download": v.Download,
			"request": v.Request, "mock": v.Mock, "pageRequest": v.PageRequest, "clock": v.Clock,
		}
	case specs.Target:
		return fields{
			"kind": v.Kind, "value": v.Value, "name": v.Name, "exact": v.Exact, "states": v.States, "hasText": v.HasText,
			"hasNotText": v.HasNotText, "has": v.Has, "hasNot": v.HasNot, "visible": v.Visible, "nth": v.Nth,
			"within": v.Within, "frame": v.Frame,
		}
	case specs.State:
		return fields{"name": v.Name, "value": v.Value}
	case specs.Point:
		return fields{"x": v.X, "y": v.Y}
	case specs.Matcher:
		return fields{
			"name": v.Name, "not": v.Not, "expected": v.Expected, "list": v.List, "attribute": v.Attribute,
			"outline": v.Outline, "picture": v.Picture,
		}
	case specs.AriaOutline:
		return fields{"entry": v.Entry, "role": v.Role, "name": v.Name, "states": v.States, "url": v.URL, "mode": v.Mode, "children": v.Children}
	case specs.Picture:
		return fields{
			"name": v.Name, "fullPage": v.FullPage, "mask": v.Mask, "threshold": v.Threshold,
			"maxDiffPixels": v.MaxDiffPixels, "maxDiffPixelRatio": v.MaxDiffPixelRatio,
		}
	case specs.Dialog:
		return fields{"accept": v.Accept, "answer": v.Answer, "message": v.Message}
	case specs.Tab:
		return fields{"new": v.New, "index": v.Index, "open": v.Open, "close": v.Close}
	case specs.Download:
		return fields{"filename": v.Filename, "contains": v.Contains}
	case specs.Request:
		return fields{"method": v.Method, "url": v.URL, "headers": v.Headers, "body": v.Body, "status": v.Status, "expect": v.Expect, "save": v.Save}
	case specs.Mock:
		return fields{"url": v.URL, "method": v.Method, "abort": v.Abort, "delay": v.Delay, "status": v.Status, "headers": v.Headers, "body": v.Body}
	case specs.PageRequest:
		return fields{
			"url": v.URL, "method": v.Method, "query": v.Query, "headers": v.Headers, "json": v.JSON, "form": v.Form, "body": v.Body,
			"status": v.Status, "expect": v.Expect, "save": v.Save, "count": v.Count,
		}
	case specs.Check:
		return fields{"path": v.Path, "expected": v.Expected}
	case specs.Clock:
		return fields{"time": v.Time, "frozen": v.Frozen}
	}
	return nil
}

// settingFields is the part of fieldsOf for retrial.yaml and the quarantine list.
func settingFields(value any) fields {
	switch v := value.(type) {
	case specs.Config:
		return fields{
			"path": v.Path, "specs": v.Specs, "baseURL": v.BaseURL, "browsers": v.Browsers, "browserPath": v.BrowserPath,
			"connect": v.Connect, "devices": v.Devices, "custom": v.Custom, "locale": v.Locale, "timezone": v.Timezone,
			"colorScheme": v.ColorScheme, "permissions": v.Permissions, "geolocation": v.Geolocation, "dismiss": v.Dismiss,

			"workers": v.Workers, "retries": v.Retries, "retriesByCause": v.RetriesByCause, "backoff": v.Backoff,
			"timeout": v.Timeout, "stepTimeout": v.StepTimeout, "navigationTimeout": v.NavigationTimeout,
			"globalTimeout": v.GlobalTimeout, "maxFailures": v.MaxFailures,

			"verdictRule": v.VerdictRule, "failOn": v.FailOn, "heal": v.Heal, "stateDir": v.StateDir,
			"json": v.JSON, "junit": v.JUnit, "quarantine": v.Quarantine, "evidence": v.Evidence,

			"testIDAttribute": v.TestIDAttribute, "headers": v.Headers, "headerOrigins": v.HeaderOrigins, "basicAuth": v.BasicAuth,
			"ignoreHTTPSErrors": v.IgnoreHTTPSErrors, "storageState": v.StorageState, "secrets": v.Secrets,
			"background": v.Background, "webServers": v.WebServers,
		}
	case specs.Device:
		return fields{"width": v.Width, "height": v.Height, "scale": v.Scale, "mobile": v.Mobile, "touch": v.Touch, "userAgent": v.UserAgent}
	case specs.Geolocation:
		return fields{"latitude": v.Latitude, "longitude": v.Longitude, "accuracy": v.Accuracy}
	case specs.BasicAuth:
		return fields{"username": v.Username, "password": v.Password}
	case specs.WebServer:
		return fields{
			"command": v.Command, "url": v.URL, "dir": v.Dir, "env": v.Env, "timeout": v.Timeout,
			"reuseExisting": v.ReuseExisting, "gracefulShutdown": v.GracefulShutdown,
		}
	case specs.Shutdown:
		return fields{"signal": v.Signal, "timeout": v.Timeout}
	case specs.EvidenceConfig:
		return fields{"all": v.All, "video": v.Video, "keepRecovered": v.KeepRecovered, "maxAge": v.MaxAge, "maxBytes": v.MaxBytes}
	case specs.QuarantineEntry:
		return fields{
			"test": v.Test, "file": v.File, "browser": v.Browser, "device": v.Device, "reason": v.Reason,
			"signature": v.Signature, "until": v.Until,
		}
	}
	return nil
}
