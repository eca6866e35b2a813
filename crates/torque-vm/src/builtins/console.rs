//! Output, running code, packages and global variables.

use bstr::{ByteSlice, ByteVec};

use super::files::{BAD_PATH, path};
use super::text::escaped;
use super::{Builtin, Context, Reply, function};
use crate::Stream;
use crate::files::fits;
use crate::names::Symbol;
use crate::value::{MAX_TEXT_BYTES, Value};

pub static BUILTINS: &[Builtin] = &[
    function("echo(text, ...)", |context, args| print(context, Stream::Output, args)),
    function("warn(text, ...)", |context, args| print(context, Stream::Warning, args)),
    function("error(text, ...)", |context, args| print(context, Stream::Error, args)),
    function("trace(on)", |context, args| {
        context.machine.options.trace = args[0].is_true();
        Reply::NOTHING
    }),
    function("backtrace()", |mut context, _| {
        let functions: String =
            context.machine.running_functions().map(|name| format!("->{name}")).collect();
        context.print(format!("BackTrace: {functions}"));
        Reply::NOTHING
    }),
    function("quit()", |context, _| {
        context.machine.budget.quit();
        Reply::NOTHING
    }),
    function("eval(code)", |context, args| {
        Reply::Text(context.machine.eval(context.host, &args[0].bytes()))
    }),
    function("exec(file, [no_calls], [journal])", exec),
    function("compile(file)", |context, args| {
        path(&args[0])
            .and_then(|path| context.machine.compile_file(context.host, &path))
            .is_some()
            .into()
    }),
    function("call(function, ...)", |mut context, args| {
        let name = context.intern(&args[0]);
        Reply::Text(context.machine.invoke_named(context.host, name, &args[1..]))
    }),
    function("activatePackage(package)", |mut context, args| {
        let package = context.intern(&args[0]);
        match context.machine.namespaces.activate(package) {
            true => Reply::NOTHING,
            false => Reply::Refused(None, "too many packages are active"),
        }
    }),
    function("deactivatePackage(package)", |mut context, args| {
        let package = context.intern(&args[0]);
        context.machine.namespaces.deactivate(package);
        Reply::NOTHING
    }),
    function("isPackage(package)", |mut context, args| {
        let package = context.intern(&args[0]);
        context.machine.namespaces.is_package(package).into()
    }),
    function("export(pattern, [file], [append])", export),
    function("deleteVariables(pattern)", |mut context, args| {
        for name in matching_globals(&mut context, &args[0]) {
            *context.machine.global_mut(name) = Value::EMPTY;
        }
        Reply::NOTHING
    }),
];

fn print(Context { machine, host }: Context, stream: Stream, args: &[Value]) -> Reply {
    if args.iter().map(Value::long_length).sum::<usize>() > MAX_TEXT_BYTES {
        return Reply::TooLong;
    }
    let start = machine.scratch.len();
    args.iter().for_each(|part| part.append_to(&mut machine.scratch));
    machine.budget.charge_bytes(machine.scratch.len() - start);
    host.print(stream, &machine.scratch[start..]);
    machine.scratch.truncate(start);
    // A host that keeps the lines then fills its memory no faster than other work would.
    machine.budget.charge(100);
    Reply::NOTHING
}

fn exec(Context { machine, host }: Context, args: &[Value]) -> Reply {
    let Some(path) = path(&args[0]) else { return Reply::Refused(Some(0), BAD_PATH) };
    let Some(function) = machine.load(host, &path) else { return false.into() };
    if args.get(1).is_some_and(|no_calls| no_calls.integer() != 0) {
        machine.run_assignments(host, function);
    } else {
        machine.run_outside(host, function);
    }
    true.into()
}

fn matching_globals(Context { machine, .. }: &mut Context, pattern: &Value) -> Vec<Symbol> {
    machine.budget.charge(machine.globals.len());
    let (pattern, names) = (pattern.bytes(), machine.set_globals().map(|(name, _)| name));
    names.filter(|&name| fits(&pattern, machine.names.text(name))).collect()
}

fn export(mut context: Context, args: &[Value]) -> Reply {
    let mut names = matching_globals(&mut context, &args[0]);
    names.sort_by_cached_key(|&name| context.machine.names.text(name).to_ascii_lowercase());
    let Some(file) = args.get(1).map(path).map_or(Some(None), |path| path.map(Some)) else {
        return Reply::Refused(None, BAD_PATH);
    };
    let mut keeps = args.get(2).is_some_and(Value::is_true);
    for name in names {
        let (value, mut line) =
            (context.machine.global_value(name), context.machine.names.text(name).to_vec());
        line.push_str(match value {
            _ if value.is_stored_number() => [b" = ", &*value.bytes(), b";"].concat(),
            _ => [b" = \"", escaped(&value.bytes()).as_bytes(), b"\";"].concat(),
        });
        match &file {
            Some(path) => context.write_line(path, &line, std::mem::replace(&mut keeps, true)),
            None => context.print(line),
        }
        if context.machine.budget.fuel < 0 && !context.machine.refuel() {
            break;
        }
    }
    Reply::NOTHING
}
