//! The equivalence classes of a native graph.

use super::call::{Labels, run};
use super::graph::{Graph, cost_at};
use crate::graph::{Level, Role};
use crate::matrix::Lists;
use crate::runtime::memory;
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

type Indices<'py> = PyReadonlyArray1<'py, u32>;

fn nodes_of<'a>(graph: &Graph, nodes: &'a Indices) -> PyResult<&'a [u32]> {
    let nodes = nodes.as_slice()?;
    if nodes.iter().any(|&node| node as usize >= graph.0.size()) {
        return Err(PyValueError::new_err("a node is out of range"));
    }
    Ok(nodes)
}

#[pyfunction(signature = (graph, /, *, latent, selection, as_pag, argument, labels))]
pub fn hide_nodes(
    graph: &Graph,
    latent: Indices,
    selection: Indices,
    as_pag: bool,
    argument: &str,
    labels: Labels,
) -> PyResult<Graph> {
    let (py, size) = (latent.py(), graph.0.size());
    let (latent, selection) = (nodes_of(graph, &latent)?, nodes_of(graph, &selection)?);
    run(py, cost_at(Level::Pag, graph.0.cost()), labels, || {
        let mut roles = memory::filled(Role::Observed, size)?;
        latent.iter().for_each(|&node| roles[node as usize] = Role::Latent);
        selection.iter().for_each(|&node| roles[node as usize] = Role::Selected);
        if as_pag { graph.0.pag(&roles, argument) } else { graph.0.mag(&roles, argument) }
            .map(Graph)
    })
}

#[pyfunction(signature = (graph, /, *, intervened, targets, known, argument, labels))]
pub fn refine_class(
    graph: &Graph,
    intervened: Indices,
    targets: Indices,
    known: Indices,
    argument: &str,
    labels: Labels,
) -> PyResult<Graph> {
    let (py, targets) = (targets.py(), targets.as_slice()?);
    let (intervened, known) = (nodes_of(graph, &intervened)?, nodes_of(graph, &known)?);
    run(py, cost_at(Level::Pag, graph.0.cost()), labels, || {
        let by_node = intervened.iter().copied().zip(targets.iter().copied());
        let mut targets = Lists::group(graph.0.size(), by_node)?;
        targets.merge_runs(|&target| target, |_, run| Ok(Some(run[0])))?;
        let arcs = known.as_chunks().0.iter().map(|&[tail, head]| (tail as usize, head as usize));
        graph.0.refined_class(&targets, arcs, argument).map(Graph)
    })
}
