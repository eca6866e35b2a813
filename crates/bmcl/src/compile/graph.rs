//! An object's states and the events that lead from one to another.

use std::fmt::Write;

use super::Workshop;
use super::explore::Next;
use super::layout::Tables;
use crate::calls;
use crate::interface::EventId;
use crate::program::{ContextId, Handlers, Object, Program};
use crate::situation::{Response, Situation};

/// The graph of one object. A new instance is in node 0.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The object's name.
    pub name: String,
    /// With constant tables there is a node for each table. Otherwise the states are too many to
    /// draw: there is a node for each context, and edges lead to the contexts that are entered.
    pub tables: Tables,
    /// The nodes.
    pub nodes: Vec<Node>,
}

/// A state, or several that share a table.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Each of its states in words, as [`Situation::describe`] gives them.
    pub states: Vec<String>,
    /// What each event that is not ignored does.
    pub edges: Vec<Edge>,
}

/// What an event does in a node.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The event's name.
    pub event: String,
    /// The source line of the handler or the wait; `None` if no script runs.
    pub line: Option<u32>,
    /// The nodes that it can lead to.
    pub targets: Vec<usize>,
}

impl Graph {
    /// The graph of an object of a program.
    pub fn new(program: &Program, object: &Object) -> Self {
        let (tables, nodes) = match of_states(program, object) {
            Some(nodes) => (Tables::Constant, nodes),
            None => (Tables::InInstance, of_contexts(program, object)),
        };
        Self { name: program.name(object.name).to_owned(), tables, nodes }
    }

    /// The node that an instance of the object is in.
    pub fn locate(
        &self,
        program: &Program,
        object: &Object,
        situation: &Situation,
    ) -> Option<usize> {
        if self.tables == Tables::InInstance {
            return Some(
                situation.contexts().last().map_or(0, |active| active.context as usize + 1),
            );
        }
        let state = situation.describe(program, object);
        self.nodes.iter().position(|node| node.states.contains(&state))
    }

    /// The graph drawn as text.
    pub fn to_text(&self) -> String {
        let mut text = match self.tables {
            Tables::Constant => format!("{}: a constant table for each state\n", self.name),
            Tables::InInstance => {
                format!("{}: a table in each instance; only contexts are drawn\n", self.name)
            }
        };
        let edges = self.nodes.iter().flat_map(|node| &node.edges);
        let width = edges.map(|edge| edge.label().len()).max().unwrap_or(0);
        for (index, node) in self.nodes.iter().enumerate() {
            _ = writeln!(text, "\n[{index}] {}", node.states.join("\n or "));
            for (position, edge) in node.edges.iter().enumerate() {
                let corner = if position + 1 == node.edges.len() { '└' } else { '├' };
                let targets: String =
                    edge.targets.iter().map(|target| format!(" [{target}]")).collect();
                _ = writeln!(text, " {corner}─ {:─<1$}─>{targets}", edge.label() + " ", width + 1);
            }
        }
        text
    }

    /// The graph in the DOT language of Graphviz.
    pub fn to_dot(&self) -> String {
        let mut text =
            format!("digraph \"{}\" {{\n    node [shape=box, style=rounded];\n", self.name);
        for (index, node) in self.nodes.iter().enumerate() {
            _ = writeln!(text, "    {index} [label=\"{}\"];", node.states.join("\\nor "));
            for edge in &node.edges {
                for target in &edge.targets {
                    _ = writeln!(text, "    {index} -> {target} [label=\"{}\"];", edge.event);
                }
            }
        }
        text + "}\n"
    }
}

impl Edge {
    fn new(
        program: &Program,
        object: &Object,
        event: EventId,
        response: Response,
        mut targets: Vec<usize>,
    ) -> Self {
        let offset = match response {
            Response::Handle(handler, _) => Some(object.routines[handler as usize].name.start),
            Response::Resume(wait) => Some(wait.offset),
            Response::Ignore | Response::Note => None,
        };
        targets.sort_unstable();
        targets.dedup();
        let line = offset.map(|offset| program.source.line(offset));
        Self { event: program.interface.event_name(event).to_owned(), line, targets }
    }

    fn label(&self) -> String {
        self.line.map_or_else(|| self.event.clone(), |line| format!("{} (line {line})", self.event))
    }
}

fn of_states(program: &Program, object: &Object) -> Option<Vec<Node>> {
    let mut workshop = Workshop::default();
    let (_, found) = workshop.find_tables(program, object).ok()?;
    let states = &workshop.explorer.states;
    let mut nodes = vec![Node::default(); found.tables.len()];
    for (situation, &table) in states.situations.iter().zip(&found.table_of_state) {
        nodes[table as usize].states.push(situation.describe(program, object));
    }
    for (node, table) in nodes.iter_mut().zip(&found.tables) {
        for entry in states.entries_of(table.state) {
            let targets =
                states.nodes[entry.nodes.range()].iter().filter_map(|step| match step.next {
                    Next::State(state) => Some(found.table_of_state[state as usize] as usize),
                    Next::Nodes(_) => None,
                });
            if table.entries.iter().any(|(event, _)| *event == entry.event) {
                node.edges.push(Edge::new(
                    program,
                    object,
                    entry.event,
                    entry.response,
                    targets.collect(),
                ));
            }
        }
    }
    Some(nodes)
}

fn of_contexts(program: &Program, object: &Object) -> Vec<Node> {
    let node = |context: Option<ContextId>, name: &str, Handlers(handlers): &Handlers| {
        let own = context.map_or(0, |context| context as usize + 1);
        let edges = handlers.iter().map(|&(event, handler)| {
            let entered =
                calls::entered_by(object, handler).into_iter().map(|context| context as usize + 1);
            Edge::new(
                program,
                object,
                event,
                Response::Handle(handler, context),
                entered.chain([own]).collect(),
            )
        });
        Node { states: vec![name.to_owned()], edges: edges.collect() }
    };
    let contexts = (0..).zip(&object.contexts);
    let contexts =
        contexts.map(|(id, context)| node(Some(id), program.name(context.name), &context.handlers));
    std::iter::once(node(None, "idle", &object.defaults)).chain(contexts).collect()
}
