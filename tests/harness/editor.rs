//! A small LSP client. Files are named relative to the project.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Project;

/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(40);

pub(crate) struct Editor<'a> {
    project: &'a Project,
    server: Child,
    incoming: Receiver<(Instant, Vec<u8>)>,
    /// The server's messages that no one has waited for yet, and when each came.
    unread: VecDeque<(Instant, Value)>,
    /// The version and text of each open file, by URI.
    buffers: BTreeMap<String, (i64, String)>,
    last_id: i64,
    /// When the last message started on its way to the server.
    pub(crate) last_sent: Instant,
    /// When the message that was last waited for had been read, and not yet parsed.
    pub(crate) arrival: Instant,
}

impl<'a> Editor<'a> {
    pub(crate) fn start(project: &'a Project) -> Self {
        let mut command = project.command(env!("CARGO_BIN_EXE_oclave"));
        command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_frame(&mut output))
                .try_for_each(|body| sender.send((Instant::now(), body)))
        });
        let (unread, buffers) = Default::default();
        let [last_sent, arrival] = [Instant::now(); 2];
        let mut editor =
            Self { project, server, incoming, unread, buffers, last_id: 0, last_sent, arrival };
        let workspace = json!({
            "applyEdit": true,
            "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create"] },
            "codeLens": { "refreshSupport": true },
        });
        editor
            .request("initialize", json!({ "capabilities": { "workspace": workspace } }))
            .unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        format!("file://{}", self.project.path(name).display())
    }

    pub(crate) fn text(&self, name: &str) -> &str {
        &self.buffers[&self.uri(name)].1
    }

    pub(crate) fn open(&mut self, name: &str) {
        self.open_uri(self.uri(name), self.project.read(name));
    }

    pub(crate) fn open_uri(&mut self, uri: String, text: String) {
        let item = json!({ "uri": uri, "languageId": "plantuml", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.buffers.insert(uri, (1, text));
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.buffers.remove(&self.uri(name));
        self.notify("textDocument/didClose", self.about(name));
    }

    /// The parameters of a request about a whole file.
    pub(crate) fn about(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// The range of the first `needle` in an open file.
    #[track_caller]
    pub(crate) fn range_of(&self, name: &str, needle: &str) -> Value {
        let text = self.text(name);
        let start = text.find(needle).unwrap_or_else(|| panic!("no {needle:?} in {name}"));
        json!({ "start": position(text, start), "end": position(text, start + needle.len()) })
    }

    /// The parameters of a request at the start of the first `needle`.
    #[track_caller]
    pub(crate) fn at(&self, name: &str, needle: &str) -> Value {
        let mut parameters = self.about(name);
        parameters["position"] = self.range_of(name, needle)["start"].take();
        parameters
    }

    /// Types `new` over the first `old`.
    #[track_caller]
    pub(crate) fn replace(&mut self, name: &str, old: &str, new: &str) {
        self.edit(name, &json!([{ "range": self.range_of(name, old), "newText": new }]));
    }

    /// Applies a list of the protocol's `TextEdit`.
    pub(crate) fn edit(&mut self, name: &str, edits: &Value) {
        self.edit_uri(&self.uri(name), edits);
    }

    fn edit_uri(&mut self, uri: &str, edits: &Value) {
        let (version, text) = self.buffers.get_mut(uri).unwrap();
        let mut changes = Vec::new();
        for edit in edits.as_array().unwrap().iter().rev() {
            let (range, new) = (&edit["range"], edit["newText"].as_str().unwrap());
            text.replace_range(offset(text, &range["start"])..offset(text, &range["end"]), new);
            changes.push(json!({ "range": range, "text": new }));
        }
        *version += 1;
        let document = json!({ "uri": uri, "version": version });
        let parameters = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", parameters);
    }

    /// The next diagnostics that are published for the file's current version.
    pub(crate) fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let version = self.buffers.get(&uri).map(|buffer| buffer.0);
        loop {
            let mut published =
                self.wait_for("textDocument/publishDiagnostics", |it| it["uri"] == uri);
            if published["version"].as_i64() == version {
                return serde_json::from_value(published["diagnostics"].take()).unwrap();
            }
        }
    }

    pub(crate) fn codes(&mut self, name: &str) -> Vec<String> {
        self.diagnostics(name).iter().map(|it| it["code"].as_str().unwrap().into()).collect()
    }

    /// The parameters of the next message with this method that `accepts` them.
    pub(crate) fn wait_for(&mut self, method: &str, accepts: impl Fn(&Value) -> bool) -> Value {
        self.take(|message| message["method"] == method && accepts(&message["params"]))["params"]
            .take()
    }

    fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(|(_, message)| is_wanted(message)) {
                let message;
                (self.arrival, message) = self.unread.remove(index).unwrap();
                return message;
            }
            self.receive();
        }
    }

    pub(crate) fn execute(&mut self, command: &str, argument: Value) -> Result<Value, String> {
        let parameters = json!({ "command": command, "arguments": [argument] });
        self.request("workspace/executeCommand", parameters)
    }

    /// The result, or the error's message.
    pub(crate) fn request(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        let id = self.ask(method, parameters);
        self.answer(id)
    }

    /// Sends a request without waiting, and gives its id.
    pub(crate) fn ask(&mut self, method: &str, parameters: Value) -> i64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": parameters }));
        self.last_id
    }

    pub(crate) fn answer(&mut self, id: i64) -> Result<Value, String> {
        let mut reply = self.take(|message| message["id"] == id && message["method"].is_null());
        match reply["error"]["message"].as_str() {
            Some(message) => Err(message.into()),
            None => Ok(reply["result"].take()),
        }
    }

    pub(crate) fn notify(&mut self, method: &str, parameters: Value) {
        self.send(json!({ "method": method, "params": parameters }));
    }

    /// Sends `exit` with standard input still open, and gives the server's exit status.
    pub(crate) fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        let _input = self.server.stdin.take();
        self.server.wait().unwrap().code()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|key, value| key != "params" || !value.is_null());
        let body = message.to_string();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.last_sent = Instant::now();
        self.server.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }

    /// Reads one message. It answers a request at once.
    fn receive(&mut self) {
        let (arrival, body) = self.incoming.recv_timeout(PATIENCE).expect("the server is silent");
        let message: Value = serde_json::from_slice(&body).unwrap();
        if let (Some(method), Some(id)) = (message["method"].as_str(), message.get("id")) {
            let is_edit = method == "workspace/applyEdit";
            let result = is_edit.then(|| self.apply(&message["params"]["edit"]));
            self.send(json!({ "id": id, "result": result }));
        }
        self.unread.push_back((arrival, message));
    }

    /// As real editors do, it opens the files that it changes, and saves none.
    pub(crate) fn apply(&mut self, edit: &Value) -> Value {
        let changes = edit["documentChanges"].as_array().unwrap();
        for change in changes.iter().filter(|change| change["kind"] != "create") {
            let uri = change["textDocument"]["uri"].as_str().unwrap();
            if !self.buffers.contains_key(uri) {
                let text = std::fs::read_to_string(uri.trim_start_matches("file://"));
                self.open_uri(uri.into(), text.unwrap_or_default());
            }
            self.edit_uri(uri, &change["edits"]);
        }
        json!({ "applied": true })
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_frame(output: &mut BufReader<ChildStdout>) -> Option<Vec<u8>> {
    let headers = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let lengths = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let mut body = vec![0; lengths.last()?];
    std::io::Read::read_exact(output, &mut body).ok()?;
    Some(body)
}

fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let before: Vec<_> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&before).unwrap().len()
}
