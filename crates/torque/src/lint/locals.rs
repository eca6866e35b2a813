//! Locals that are read before anything can have set them, and locals that nothing reads.

use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::fix::{Edit, Fix};
use opsmith_base::{Diagnostic, SourceFile, Span, suggest};

use super::rules::{UNSET_LOCAL, UNUSED_LOCAL};
use super::{calls_function, literal_text};
use crate::syntax::ast::{
    Assign, Block, Call, Expr, ExprKind, Function, Owner, Place, Statement, StatementKind,
};
use crate::syntax::walk::Part;
use crate::syntax::{Symbol, Symbols};

/// In a function with more locals than this, no near name is looked for, since that is quadratic.
const MAX_CANDIDATES: usize = 256;

/// What a function does with one name. An array and all its elements count as one.
#[derive(Clone, Copy, Default)]
pub(super) struct Local {
    is_seen: bool,
    is_array: bool,
    is_parameter: bool,
    is_read: bool,
    is_written: bool,
    /// Whether some assignment replaces its value, rather than adding to it.
    is_replaced: bool,
    /// Whether some path to the present place sets it.
    may_be_set: bool,
    /// The first read at which no path has set it.
    unset_read: Option<Span>,
    /// The name in the first assignment.
    assigned: Option<Span>,
    /// The `%name =` of that assignment, if what remains is a statement.
    removable: Option<Span>,
}

/// Follows the locals of one function after another.
pub(super) struct Locals<'pass, 'a> {
    symbols: &'pass Symbols<'a>,
    /// By symbol.
    locals: Vec<Local>,
    seen: Vec<Symbol>,
    /// The locals that may be set, in the order in which they became so.
    trail: Vec<Symbol>,
    /// Inside a loop, the locals read unset in it, which a later statement may set for the next turn.
    in_loop: Option<Vec<Symbol>>,
    /// Whether code that is not in sight shares the locals.
    is_shared: bool,
}

impl<'pass, 'a> Locals<'pass, 'a> {
    pub fn new(symbols: &'pass Symbols<'a>) -> Self {
        Self {
            symbols,
            locals: vec![Local::default(); symbols.count()],
            seen: Vec::new(),
            trail: Vec::new(),
            in_loop: None,
            is_shared: false,
        }
    }

    pub fn check(
        &mut self,
        function: &Function,
        source: &Arc<SourceFile>,
        out: &mut Vec<Diagnostic>,
    ) {
        for parameter in function.parameters {
            self.write(parameter.symbol).is_parameter = true;
        }
        function.body.statements.iter().for_each(|statement| self.statement(statement));
        let is_suspect = |it: &Symbol| self[*it].unset_read.is_some() || self[*it].is_unused();
        if !self.is_shared && self.seen.iter().any(is_suspect) {
            self.excuse_elements();
            for &symbol in &self.seen {
                out.extend(self.unset(symbol, source));
                out.extend(self[symbol].unused(source));
            }
        }
        self.seen.drain(..).for_each(|symbol| self.locals[symbol.index()] = Local::default());
        self.trail.clear();
        self.is_shared = false;
    }

    fn statement(&mut self, statement: &Statement) {
        let starts_loop =
            matches!(statement.kind, StatementKind::Loop(_)) && self.in_loop.is_none();
        if starts_loop {
            self.in_loop = Some(Vec::new());
        }
        let mut set_in_branches = Vec::new();
        statement.each_part(|part| match part {
            Part::Value(expr) => self.expr(expr),
            Part::Action(&Expr { kind: ExprKind::Assign(assign), span }) => {
                self.assign(assign, span)
            }
            Part::Action(expr) => self.expr(expr),
            Part::Block(block) => self.block(block, &mut set_in_branches),
        });
        set_in_branches.into_iter().for_each(|symbol| _ = self.write(symbol));
        for symbol in self.in_loop.take_if(|_| starts_loop).into_iter().flatten() {
            let local = self.local(symbol);
            local.unset_read.take_if(|_| local.may_be_set);
        }
    }

    /// Outside loops, what one branch sets is hidden from the others, and is lost if it returns.
    fn block(&mut self, block: &Block, set_in_branches: &mut Vec<Symbol>) {
        let start = self.trail.len();
        block.statements.iter().for_each(|statement| self.statement(statement));
        if self.in_loop.is_some() {
            return;
        }
        let returns = block
            .statements
            .last()
            .is_some_and(|last| matches!(last.kind, StatementKind::Return(_)));
        for symbol in self.trail.drain(start..) {
            self.locals[symbol.index()].may_be_set = false;
            set_in_branches.extend((!returns).then_some(symbol));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Assign(assign) = expr.kind {
            self.assign(assign, expr.span);
            if self.is_local(&assign.place) && assign.change.operator().is_some() {
                self.local(assign.place.name.symbol).is_read = true;
            }
            return;
        }
        expr.each_operand(&mut |operand| self.expr(operand));
        match expr.kind {
            ExprKind::Place(place) if self.is_local(place) => self.read(place),
            ExprKind::Call(call) => self.call(call),
            _ => {}
        }
    }

    /// `%sum += 1` and `%list = %list @ "a"` count on an empty start, so they are no unset reads.
    fn assign(&mut self, assign: &Assign, span: Span) {
        let (name, is_local) = (assign.place.name, self.is_local(&assign.place));
        let is_same = |it: &Expr| matches!(it.kind, ExprKind::Place(place) if place.name.symbol == name.symbol);
        let adds = match assign.value.ungrouped().kind {
            _ if assign.change.operator().is_some() => true,
            ExprKind::Chain(chain) => {
                is_same(&chain.first) || chain.links.iter().any(|link| is_same(&link.operand))
            }
            _ => false,
        };
        if is_local && adds {
            self.write(name.symbol);
        }
        Expr { kind: ExprKind::Assign(assign), span }.each_operand(&mut |it| self.expr(it));
        if !is_local {
            return;
        }
        let local = self.write(name.symbol);
        local.is_replaced |= !adds;
        local.is_array |= !assign.place.subscripts.is_empty();
        if local.assigned.is_none() {
            local.assigned = Some(name.span);
            let is_plain = assign.change.operator().is_none() && !local.is_array;
            local.removable = (is_plain && assign.value.is_action())
                .then_some(Span { end: assign.value.span.start, ..name.span });
        }
    }

    /// `eval` and `exec` run code in the caller's frame, and `nextToken` sets a local by name.
    fn call(&mut self, call: &Call) {
        let calls = |name| calls_function(call, name, self.symbols);
        if calls("eval") || calls("exec") {
            self.is_shared = true;
        } else if calls("nextToken") {
            let Some(name) = call.arguments.get(1).and_then(|it| literal_text(it, self.symbols))
            else {
                self.is_shared = true;
                return;
            };
            let name = [b"%", name.strip_prefix(b"%").unwrap_or(name)].concat();
            self.symbols.find_name(&name).into_iter().for_each(|symbol| _ = self.write(symbol));
        }
    }

    fn is_local(&self, place: &Place) -> bool {
        matches!(place.owner, Owner::Variable) && self.symbols.text(place.name.symbol)[0] == b'%'
    }

    fn local(&mut self, symbol: Symbol) -> &mut Local {
        let local = &mut self.locals[symbol.index()];
        if !std::mem::replace(&mut local.is_seen, true) {
            self.seen.push(symbol);
        }
        local
    }

    fn read(&mut self, place: &Place) {
        let local = self.local(place.name.symbol);
        local.is_read = true;
        local.is_array |= !place.subscripts.is_empty();
        if !local.may_be_set && local.unset_read.is_none() {
            local.unset_read = Some(place.name.span);
            self.in_loop.iter_mut().for_each(|reads| reads.push(place.name.symbol));
        }
    }

    fn write(&mut self, symbol: Symbol) -> &mut Local {
        if !self[symbol].may_be_set {
            self.trail.push(symbol);
        }
        let local = self.local(symbol);
        (local.may_be_set, local.is_written) = (true, true);
        local
    }

    /// `%a[1]` is `%a1`, so an array shares its reads and writes with the names that start like it.
    fn excuse_elements(&mut self) {
        if !self.seen.iter().any(|&symbol| self[symbol].is_array) {
            return;
        }
        let named = |&symbol: &Symbol| (self.symbols.text(symbol).to_ascii_lowercase(), symbol);
        let mut names: Vec<_> = self.seen.iter().map(named).collect();
        names.sort_unstable();
        let mut arrays: Vec<&(Vec<u8>, Symbol)> = Vec::new();
        for entry @ (name, symbol) in &names {
            arrays.retain(|(stem, _)| name.starts_with(stem));
            for (_, array) in &arrays {
                let (whole, element) = (self[*array], self[*symbol]);
                self.local(*array).share_with(element);
                self.local(*symbol).share_with(whole);
            }
            arrays.extend(self[*symbol].is_array.then_some(entry));
        }
    }

    fn unset(&self, symbol: Symbol, source: &Arc<SourceFile>) -> Option<Diagnostic> {
        let (local, span) = (self[symbol], self[symbol].unset_read?);
        let name = source.text()[span.range()].as_bstr();
        // A counter that is never reset is meant to start empty.
        if local.assigned.is_some() && !local.is_replaced {
            return None;
        }
        if local.is_written {
            let finding = UNSET_LOCAL.finding(format!("`{name}` is read before it is set"));
            let finding = finding.label(source, span, "it is always empty here");
            return Some(match local.assigned {
                Some(assigned) => finding.label(source, assigned, "this does not reach it"),
                None => finding,
            });
        }
        let candidates = if self.seen.len() > MAX_CANDIDATES { &[][..] } else { &self.seen };
        let written = candidates.iter().filter(|&&it| self[it].is_written);
        // Every short name is near every other.
        let edits = (name.len() - 1) / 3;
        let near = suggest::nearest_within(name, written.map(|&it| self.symbols.text(it)), edits);
        let finding = UNSET_LOCAL.finding(format!("`{name}` is never set in this function"));
        Some(finding.label(source, span, "it is always empty").suggest(near))
    }
}

impl std::ops::Index<Symbol> for Locals<'_, '_> {
    type Output = Local;

    fn index(&self, symbol: Symbol) -> &Local {
        &self.locals[symbol.index()]
    }
}

impl Local {
    fn is_unused(&self) -> bool {
        self.assigned.is_some() && !self.is_read && !self.is_parameter
    }

    fn share_with(&mut self, other: Self) {
        self.assigned.take_if(|_| other.is_read);
        self.unset_read.take_if(|_| other.is_written);
    }

    fn unused(&self, source: &Arc<SourceFile>) -> Option<Diagnostic> {
        let span = self.assigned.filter(|_| self.is_unused())?;
        let name = source.text()[span.range()].as_bstr();
        let finding =
            UNUSED_LOCAL.finding(format!("`{name}` is set but never read")).at(source, span);
        Some(match self.removable {
            Some(target) => finding.fix(Fix::guess("drop the result", [Edit::new(target, "")])),
            None => finding,
        })
    }
}
