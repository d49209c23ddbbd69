module.exports = {
  uiHost: "127.0.0.1",
  flowFile: "flows.json",
  credentialSecret: false,
  logging: {console: {level: "error"}},
  editorTheme: {tours: false, palette: {editable: false, catalogues: []}, projects: {enabled: false}},
};
