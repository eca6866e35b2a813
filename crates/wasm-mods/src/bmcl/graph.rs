//! An object's state graph, for the page to lay out.

use opsmith::bmcl::compile::Tables;
use opsmith::bmcl::compile::graph::Graph;
use serde::Serialize;
use tsify::Tsify;

/// A new instance is in the first node.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BmclGraph {
    /// The states of each node, in words.
    nodes: Vec<Vec<String>>,
    edges: Vec<BmclEdge>,
    /// Whether the states are too many, so that each node is a context.
    is_of_contexts: bool,
}

/// Where an event can lead.
#[derive(Serialize, Tsify)]
pub struct BmclEdge {
    from: usize,
    to: usize,
    event: String,
    /// That of the handler or the wait.
    line: Option<u32>,
}

impl BmclGraph {
    pub fn of(graph: &Graph) -> Self {
        let edges = graph.nodes.iter().enumerate().flat_map(|(from, node)| {
            node.edges.iter().flat_map(move |edge| {
                let to =
                    move |&to| BmclEdge { from, to, event: edge.event.clone(), line: edge.line };
                edge.targets.iter().map(to)
            })
        });
        Self {
            nodes: graph.nodes.iter().map(|node| node.states.clone()).collect(),
            edges: edges.collect(),
            is_of_contexts: graph.tables == Tables::InInstance,
        }
    }
}
