//! Checks a workflow and flattens it, so that one number says where a run is.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use sayso_pipeline::data::{Content, Library, Node, Place, Problem, Problems, Template};
use sayso_tools::tool::{Catalog, ParameterKind, Risk, for_platform};
use serde_json::{Map, Value};

use crate::file::{self, Drafting, WorkflowFile, WorkflowStep};
use crate::{fingerprint, tools};

const MOST_STEPS: usize = 5000;
/// Each kind of step, with the keys that it needs and those that it may have besides `if`.
const KINDS: [(&str, &[&str], &[&str]); 10] = [
    ("call", &[], &["with", "as", "optional", "may_decline", "repeatable"]),
    ("say", &[], &[]),
    ("ask", &["as"], &[]),
    ("let", &[], &[]),
    ("do", &[], &["for", "else"]),
    ("run", &[], &[]),
    ("guard", &["otherwise"], &[]),
    ("rank", &["by", "as"], &["query"]),
    ("draft", &["as"], &[]),
    ("note", &[], &[]),
];
const NOTES: [&str; 4] = ["person", "message", "calendar_entry", "preference"];

#[derive(Clone, Debug)]
pub struct ToolStep {
    pub tool: String,
    pub with: Value,
    pub optional: bool,
    pub may_decline: bool,
    pub repeatable: bool,
    pub only_reads: bool,
}

#[derive(Clone, Debug)]
pub enum Op {
    Call(ToolStep),
    Say(Template),
    Ask(Template),
    Let(Map<String, Value>),
    Rank {
        list: Template,
        by: String,
        query: Option<String>,
    },
    Draft(Drafting),
    Note(Value),
    /// Goes to `to` if the condition's truth is `when`.
    Branch {
        condition: Template,
        when: bool,
        to: usize,
    },
    Jump(usize),
    Loop(Template),
    /// Takes the next item of the loop that begins just before it, or goes to `end`.
    Next {
        end: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    /// Where its step begins, which is at its `if`.
    pub start: usize,
    /// The variable that it sets.
    pub result: Option<String>,
    /// The end of the innermost `do` or `run` around it.
    pub part_end: Option<usize>,
    pub place: Place,
}

#[derive(Debug)]
pub struct Workflow {
    pub name: String,
    pub inputs: Vec<String>,
    pub afresh: bool,
    pub instructions: Vec<Instruction>,
    /// Of all its files. A position means nothing once they have changed.
    pub fingerprint: u64,
}

impl Workflow {
    pub fn load(name: &str, library: &Library, catalog: &Catalog) -> Result<Self, Problems> {
        let mut compiler = Compiler {
            library,
            catalog,
            paths: file::paths(library),
            open: Vec::new(),
            text: String::new(),
            out: Vec::new(),
            set: ["today", "resumed"].map(String::from).into(),
            used: Vec::new(),
            problems: Problems::default(),
        };
        let (inputs, afresh) = compiler
            .file(name, &Place::default())
            .map(|it| (it.inputs, it.afresh))
            .unwrap_or_default();
        let Compiler {
            text,
            out,
            mut set,
            used,
            mut problems,
            ..
        } = compiler;
        set.extend(inputs.iter().cloned());
        // A file that could not be read might have set any of them.
        if problems.0.is_empty() {
            for (name, place) in used.iter().filter(|(name, _)| !set.contains(name)) {
                problems.push(
                    place
                        .problem(format!("nothing sets the variable `{name}`"))
                        .suggest(name, &set),
                );
            }
        }
        let fingerprint = fingerprint(text.chars());
        problems.or(Self {
            name: name.to_owned(),
            inputs,
            afresh,
            instructions: out,
            fingerprint,
        })
    }
}

struct Compiler<'a> {
    library: &'a Library,
    catalog: &'a Catalog,
    paths: IndexMap<String, String>,
    /// The files being compiled, outermost first, each with its guards' jumps.
    open: Vec<(String, Vec<usize>)>,
    text: String,
    out: Vec<Instruction>,
    set: BTreeSet<String>,
    used: Vec<(String, Place)>,
    problems: Problems,
}

impl Compiler<'_> {
    fn file(&mut self, name: &str, from: &Place) -> Option<WorkflowFile> {
        let path = match self.paths.get(name) {
            None => Err(from
                .problem(format!("unknown workflow `{name}`"))
                .suggest(name, self.paths.keys())),
            Some(_) if self.open.iter().any(|(open, _)| open == name) => Err(from
                .problem(format!("`{name}` would run itself"))
                .help("to repeat steps, use `for`")),
            Some(_) if self.out.len() + self.text.len() / 1000 > MOST_STEPS => Err(too_long(from)),
            Some(path) => Ok(path),
        };
        let source = self.problems.keep(path.and_then(|path| self.library.read(path)))?;
        let root = self.problems.keep(source.yaml())?;
        let file = self.problems.keep(root.read::<WorkflowFile>())?;
        self.text.push_str(&source.text);
        self.used
            .extend(file.inputs.iter().map(|input| (input.clone(), from.clone())));
        self.open.push((name.to_owned(), Vec::new()));
        self.steps(&file.steps, root.get("steps"));
        self.open
            .pop()
            .into_iter()
            .flat_map(|(_, guards)| guards)
            .for_each(|guard| self.land(guard));
        Some(file)
    }

    fn steps(&mut self, steps: &[WorkflowStep], node: Option<&Node>) {
        for (step, node) in steps.iter().zip(node.into_iter().flat_map(Node::items)) {
            if self.out.len() >= MOST_STEPS {
                return self.problems.push(too_long(&Place::whole(node.place.file.clone())));
            } else if self.problems.keep(check_keys(node)).is_some() {
                self.step(step, node);
            }
        }
    }

    fn step(&mut self, step: &WorkflowStep, node: &Node) {
        let holds_templates = |key: &str| !["do", "else", "call", "run", "as", "by", "query"].contains(&key);
        node.entries()
            .iter()
            .filter(|it| holds_templates(&it.key))
            .for_each(|it| self.templates(&it.value));
        ["if", "guard", "rank"]
            .iter()
            .filter_map(|key| node.get(key))
            .for_each(|it| self.expect_expression(it));
        let branch = step.condition.clone().map(|condition| {
            self.add(
                Op::Branch {
                    condition,
                    when: false,
                    to: 0,
                },
                node,
            )
        });
        if let Some(op) = self.simple_op(step, node) {
            let at = self.add(op, node);
            self.out[at].start = branch.unwrap_or(at);
            self.keep(at, step.result.as_ref());
        } else if let (Some(condition), Some(otherwise)) = (step.guard.clone(), step.otherwise.clone()) {
            let passed = self.add(
                Op::Branch {
                    condition,
                    when: true,
                    to: 0,
                },
                node,
            );
            let (said, leave) = (self.add(Op::Say(otherwise), node), self.add(Op::Jump(0), node));
            self.out[said].part_end = Some(leave);
            self.open.last_mut().expect("a step is in a file").1.push(leave);
            self.land(passed);
        } else if let Some(name) = &step.run {
            self.part(|compiler| drop(compiler.file(name, node.place_of(&["run"]))));
        } else if let Some(steps) = &step.steps {
            self.block(steps, step.each.as_ref(), node);
        }
        let over_else = step
            .other_steps
            .as_ref()
            .map(|steps| (steps, self.add(Op::Jump(0), node)));
        branch.into_iter().for_each(|branch| self.land(branch));
        if let Some((steps, jump)) = over_else {
            self.part(|compiler| compiler.steps(steps, node.get("else")));
            self.land(jump);
        }
    }

    fn simple_op(&mut self, step: &WorkflowStep, node: &Node) -> Option<Op> {
        if let Some(tool) = &step.call {
            return self.call(tool, step, node).map(Op::Call);
        } else if let Some(values) = &step.values {
            self.set.extend(values.keys().cloned());
            return Some(Op::Let(values.clone()));
        } else if let (Some(list), Some(by)) = (step.rank.clone(), step.by.clone()) {
            let path = step.query.as_ref().map(|query| format!("graph-schema/{query}.rq"));
            if let Some(path) = path.filter(|path| !self.library.contains(path)) {
                let problem = node.place_of(&["query"]).problem(format!("there is no query `{path}`"));
                self.problems
                    .push(problem.help("write that file, or leave `query` out"));
            }
            return Some(Op::Rank {
                list,
                by,
                query: step.query.clone(),
            });
        } else if let Some(note) = &step.note {
            for kind in note.keys().filter(|kind| !NOTES.contains(&kind.as_str())) {
                let problem = node
                    .place_of(&["note"])
                    .problem(format!("unknown kind of note `{kind}`"));
                self.problems.push(problem.suggest(kind, NOTES));
            }
            return Some(Op::Note(note.clone().into()));
        }
        step.say
            .clone()
            .map(Op::Say)
            .or(step.ask.clone().map(Op::Ask))
            .or(step.draft.clone().map(Op::Draft))
    }

    fn call(&mut self, name: &str, step: &WorkflowStep, node: &Node) -> Option<ToolStep> {
        let place = node.place_of(&["call"]);
        let tool = match self.catalog.get(name) {
            None => {
                let known = self.catalog.all().map(|tool| &tool.name);
                Err(place.problem(format!("unknown tool `{name}`")).suggest(name, known))
            }
            Some(tool) if tools::gives_orders(tool) => Err(place
                .problem(format!("`{name}` starts or steers a workflow"))
                .help("write `run: NAME` instead")),
            Some(tool) if step.repeatable && tool.risk == Risk::Irreversible => Err(place
                .problem(format!("`{name}` cannot be taken back"))
                .help("remove `repeatable`")),
            Some(tool) => Ok(tool),
        };
        let tool = self.problems.keep(tool)?;
        for key in step.with.keys().filter(|key| !tool.parameters.contains_key(*key)) {
            let problem = node
                .place_of(&["with", key])
                .problem(format!("`{name}` has no parameter `{key}`"));
            self.problems.push(problem.suggest(key, tool.parameters.keys()));
        }
        for (key, _) in tool
            .parameters
            .iter()
            .filter(|(key, it)| it.is_required() && !step.with.contains_key(*key))
        {
            self.problems.push(
                place
                    .problem(format!("`{name}` needs `{key}`"))
                    .help("give it under `with`"),
            );
        }
        for (key, _) in tool
            .parameters
            .iter()
            .filter(|(_, it)| it.kind == ParameterKind::Command)
        {
            let line = node.get("with").and_then(|with| with.get(key));
            if let Some(line) = line.filter(|line| reads_variables(line)) {
                let problem = line.place.problem("a variable would become part of a shell line");
                self.problems
                    .push(problem.help("call a tool that does `run_program`, whose arguments stay data"));
            }
        }
        let (with, only_reads) = (for_platform(&step.with.clone().into()), tool.risk == Risk::Read);
        // Templates have no type until they are filled.
        if self.problems.0.is_empty()
            && let Some(args) = with.as_object()
            && args.values().all(|it| it.as_str().is_none_or(|it| !it.contains('{')))
            && let Err(cause) = tool.complete(args)
        {
            self.problems.push(node.place_of(&["with"]).problem(cause));
        }
        let repeatable = step.repeatable || only_reads;
        let (optional, may_decline) = (step.optional, step.optional || step.may_decline);
        Some(ToolStep {
            tool: name.to_owned(),
            with,
            optional,
            may_decline,
            repeatable,
            only_reads,
        })
    }

    fn block(&mut self, steps: &[WorkflowStep], each: Option<&IndexMap<String, Template>>, node: &Node) {
        node.get("for")
            .into_iter()
            .flat_map(Node::entries)
            .for_each(|entry| self.expect_expression(&entry.value));
        let next = each.and_then(IndexMap::first).map(|(name, list)| {
            self.add(Op::Loop(list.clone()), node);
            let next = self.add(Op::Next { end: 0 }, node);
            self.keep(next, Some(name));
            next
        });
        self.part(|compiler| compiler.steps(steps, node.get("do")));
        if let Some(next) = next {
            self.add(Op::Jump(next), node);
            self.land(next);
        }
    }

    fn part(&mut self, compile: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        compile(self);
        let end = self.out.len();
        self.out[start..]
            .iter_mut()
            .for_each(|instruction| _ = instruction.part_end.get_or_insert(end));
    }

    fn add(&mut self, op: Op, node: &Node) -> usize {
        self.out.push(Instruction {
            op,
            start: self.out.len(),
            result: None,
            part_end: None,
            place: node.place.clone(),
        });
        self.out.len() - 1
    }

    fn keep(&mut self, at: usize, variable: Option<&String>) {
        self.set.extend(variable.cloned());
        self.out[at].result = variable.cloned();
    }

    /// Makes the jump at `from` lead to whatever is added next.
    fn land(&mut self, from: usize) {
        let here = self.out.len();
        if let Op::Branch { to, .. } | Op::Jump(to) | Op::Next { end: to } = &mut self.out[from].op {
            *to = here;
        }
    }

    fn templates(&mut self, node: &Node) {
        match &node.content {
            Content::Map(entries) => entries.iter().for_each(|entry| self.templates(&entry.value)),
            Content::List(items) => items.iter().for_each(|item| self.templates(item)),
            Content::Scalar(Value::String(source)) if source.contains('{') => {
                let names = self
                    .problems
                    .keep(node.read::<Template>())
                    .map(|template| template.variables());
                self.used
                    .extend(names.into_iter().flatten().map(|name| (name, node.place.clone())));
            }
            Content::Scalar(_) => {}
        }
    }

    /// Plain text would always count as true.
    fn expect_expression(&mut self, node: &Node) {
        let inner = node.as_str().and_then(|it| it.strip_prefix("{{")?.strip_suffix("}}"));
        if inner.is_none_or(|inner| inner.contains("{{")) {
            let problem = node.place.problem("expected one expression");
            self.problems
                .push(problem.help("write it in quotes and double braces, as in \"{{ count > 0 }}\""));
        }
    }
}

fn reads_variables(node: &Node) -> bool {
    let template = node
        .as_str()
        .and_then(|source| Template::try_from(source.to_owned()).ok());
    template.is_some_and(|it| !it.variables().is_empty()) || node.entries().iter().any(|it| reads_variables(&it.value))
}

fn too_long(place: &Place) -> Problem {
    place
        .problem(format!("the workflow is over the limit of {MOST_STEPS} steps"))
        .help("split it up, or use `for`")
}

fn check_keys(node: &Node) -> Result<(), Problem> {
    let has = |key: &str| {
        node.get(key)
            .is_some_and(|it| !matches!(it.content, Content::Scalar(Value::Null)))
    };
    let Some((kind, needed, allowed)) = KINDS.iter().find(|(kind, ..)| has(kind)) else {
        let help = format!("give it one of: {}", KINDS.map(|(kind, ..)| kind).join(", "));
        return Err(node.place.problem("this step does nothing").help(help));
    };
    let belongs = |key: &str| key == *kind || key == "if" || needed.contains(&key) || allowed.contains(&key);
    if let Some(entry) = node.entries().iter().find(|entry| !belongs(&entry.key)) {
        let problem = entry
            .place
            .problem(format!("`{}` does not go with `{kind}`", entry.key));
        Err(problem.help("remove it, or start another step with `- `"))
    } else if let Some(key) = needed.iter().find(|key| !has(key)) {
        Err(node
            .place
            .problem(format!("`{kind}` needs `{key}`"))
            .help(format!("add `{key}:` to this step")))
    } else if has("else") && !has("if") {
        Err(node
            .place_of(&["else"])
            .problem("`else` needs `if`")
            .help("add `if:` to this step"))
    } else if let Some(each) = node.get("for").filter(|each| each.entries().len() != 1) {
        Err(each
            .place
            .problem("`for` takes one variable")
            .help("write it as `{ item: \"{{ list }}\" }`"))
    } else {
        Ok(())
    }
}
