//! Paths, searches for files, and `FileObject`.

use bstr::{ByteSlice, ByteVec};

use super::{Builtin, Context, Reply, function, method, pure, query};
use crate::files::{OpenFile, fits};
use crate::game_path;
use crate::objects::ObjectId;
use crate::value::Value;

pub const BAD_PATH: &str = "that is not a path inside the mod";

/// The steps that asking the host about a file costs.
const FILE_STEPS: usize = 1000;

pub static BUILTINS: &[Builtin] = &[
    pure("fileExt(path)", |args| {
        let path = args[0].bytes();
        path[path.rfind_byte(b'.').unwrap_or(path.len())..].into()
    }),
    pure("fileBase(path)", |args| {
        let path = args[0].bytes();
        let name = &path[path.rfind_byte(b'/').map_or(0, |slash| slash + 1)..];
        name[..name.rfind_byte(b'.').unwrap_or(name.len())].into()
    }),
    pure("filePath(path)", |args| {
        let path = args[0].bytes();
        path[..path.rfind_byte(b'/').unwrap_or(0)].into()
    }),
    pure("isWriteableFileName(path)", |args| path(&args[0]).is_some().into()),
    function("isFile(path)", |Context { machine, host }, args| {
        machine.budget.charge(FILE_STEPS);
        path(&args[0]).and_then(|path| machine.files.time(host, &path)).is_some().into()
    }),
    function("getFileCount(pattern)", |mut context, args| {
        Reply::Integer(matches(&mut context, &args[0]).len() as i32)
    }),
    function("findFirstFile(pattern)", |mut context, args| {
        context.machine.files.matches = matches(&mut context, &args[0]);
        next_match(context, args)
    }),
    function("findNextFile(pattern)", next_match),
    method("FileObject::openForRead(path)", |mut context, id, args| {
        let content =
            path(&args[0]).and_then(|path| context.machine.files.read(context.host, &path));
        context.machine.budget.charge_bytes(content.as_ref().map_or(0, Vec::len));
        open(&mut context, id, content.map(|content| OpenFile::Reading { content, position: 0 }))
            .into()
    }),
    method("FileObject::openForWrite(path)", |context, id, args| {
        open_to_write(context, id, &args[0], false)
    }),
    method("FileObject::openForAppend(path)", |context, id, args| {
        open_to_write(context, id, &args[0], true)
    }),
    method("FileObject::close()", |mut context, id, _| {
        open(&mut context, id, None);
        Reply::NOTHING
    }),
    query("FileObject::isEOF()", |_, object, _| match object.file.as_deref() {
        Some(OpenFile::Reading { content, position }) => (*position == content.len()).into(),
        _ => true.into(),
    }),
    method("FileObject::readLine()", read_line),
    method("FileObject::writeLine(text)", |mut context, id, args| {
        let file = context.machine.objects.get(id).and_then(|object| object.file.as_deref());
        let Some(OpenFile::Writing { path }) = file else {
            return Reply::Refused(None, "no file is open for writing");
        };
        context.write_line(&path.clone(), &args[0].bytes(), true);
        Reply::NOTHING
    }),
];

pub fn path(name: &Value) -> Option<String> {
    game_path(&name.bytes())
}

impl Context<'_> {
    /// Adds a line to a file, which is emptied first unless it `keeps` its content.
    pub(super) fn write_line(&mut self, path: &str, line: &[u8], keeps: bool) {
        let content = self.machine.files.open(self.host, path, keeps);
        content.push_str(line);
        content.push_str("\r\n");
        self.machine.budget.charge_bytes(line.len());
    }
}

/// The paths that fit a pattern, last first.
fn matches(Context { machine, host }: &mut Context, pattern: &Value) -> Vec<String> {
    let (mut paths, pattern) = (machine.files.paths(*host), pattern.bytes());
    machine.budget.charge(FILE_STEPS + paths.len() * 50);
    paths.retain(|path| fits(&pattern, path.as_bytes()));
    paths.reverse();
    paths
}

fn next_match(context: Context, _: &[Value]) -> Reply {
    context.machine.files.matches.pop().unwrap_or_default().into_bytes().into()
}

fn open(context: &mut Context, id: ObjectId, file: Option<OpenFile>) -> bool {
    context.machine.budget.charge(FILE_STEPS);
    let Some(object) = context.machine.objects.get_mut(id) else { return false };
    object.file = file.map(Box::new);
    object.file.is_some()
}

fn open_to_write(mut context: Context, id: ObjectId, name: &Value, keeps: bool) -> Reply {
    let Some(path) = path(name) else { return Reply::Refused(Some(0), BAD_PATH) };
    let length = context.machine.files.open(context.host, &path, keeps).len();
    context.machine.budget.charge_bytes(length);
    open(&mut context, id, Some(OpenFile::Writing { path })).into()
}

fn read_line(context: Context, id: ObjectId, _: &[Value]) -> Reply {
    let file = context.machine.objects.get_mut(id).and_then(|object| object.file.as_deref_mut());
    let Some(OpenFile::Reading { content, position }) = file else { return Reply::NOTHING };
    let rest = &content[*position..];
    let length = rest.find_byteset("\r\n").unwrap_or(rest.len());
    *position += rest.len().min(length + 1 + usize::from(rest[length..].starts_with(b"\r\n")));
    rest[..rest[..length].find_byte(0).unwrap_or(length)].into()
}
