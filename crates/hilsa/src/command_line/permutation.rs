//! Expands `-D NAME={a,b}` in a line of a batch into one command line for each combination of values.

/// How many compiles one line may stand for.
const MAX_PERMUTATIONS: usize = 1 << 24;

/// A macro with several values.
struct Axis {
    /// `{NAME}`, which stands for the value anywhere in the line.
    placeholder: String,
    values: Vec<String>,
}

/// A line of a batch, which stands for one command line or several.
pub struct Permutations {
    words: Vec<String>,
    axes: Vec<Axis>,
    count: usize,
}

impl Permutations {
    /// The compiles of a batch list, each with the number of its line, as is a fault. `common` goes before each line.
    pub fn of_list(text: &str, common: &[String]) -> Result<Vec<(usize, Self)>, (usize, String)> {
        // A line may end with CR, LF or both.
        let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
        let read = |(number, line)| {
            let words = super::split(line).ok_or_else(|| "a quote is never closed".to_owned());
            let permutations = words.and_then(|words| Self::new([common, &words].concat()));
            permutations.map(|permutations| (number, permutations)).map_err(|reason| (number, reason))
        };
        lines.filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#')).map(read).collect()
    }

    fn new(mut words: Vec<String>) -> Result<Self, String> {
        let (mut axes, mut count, mut follows_flag) = (Vec::<Axis>::new(), 1_usize, false);
        for word in &mut words {
            let joined = word.strip_prefix(['-', '/']).and_then(|flag| flag.strip_prefix('D'));
            let definition = if follows_flag { Some(word.as_str()) } else { joined };
            follows_flag = joined == Some("");
            let Some((name, list)) = definition.and_then(|it| it.strip_suffix('}')?.split_once("={")) else { continue };
            let placeholder = format!("{{{}}}", name.trim());
            if axes.iter().any(|axis| axis.placeholder == placeholder) {
                return Err(format!("`{name}` has two lists of values"));
            }
            // Another macro may be defined as the value of an earlier one.
            if axes.iter().any(|axis| axis.placeholder == format!("{{{list}}}")) {
                continue;
            }
            let values: Vec<String> = list.split(',').map(|value| value.trim().into()).collect();
            count = count.saturating_mul(values.len());
            word.replace_range(word.len() - list.len() - "{}".len().., &placeholder);
            axes.push(Axis { placeholder, values });
        }
        if count > MAX_PERMUTATIONS {
            return Err(format!("the line has more than {MAX_PERMUTATIONS} permutations"));
        }
        Ok(Self { words, axes, count })
    }

    /// How many command lines it stands for.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The value of each macro in one permutation. The last macro changes fastest.
    fn values(&self, index: usize) -> impl Iterator<Item = (&str, &str)> {
        self.axes.iter().scan(self.count, move |period, axis| {
            *period /= axis.values.len();
            Some((axis.placeholder.as_str(), axis.values[index / *period % axis.values.len()].as_str()))
        })
    }

    /// One of those command lines.
    pub fn arguments(&self, index: usize) -> Vec<String> {
        let fill = |word: &String| {
            if !word.contains('{') {
                return word.clone();
            }
            self.values(index).fold(word.clone(), |word, (placeholder, value)| word.replace(placeholder, value))
        };
        self.words.iter().map(fill).collect()
    }

    /// Such as ` with FOG=1 LIGHTS=4`, or nothing for a line without permutations.
    pub fn describe(&self, index: usize) -> String {
        let pair = |(placeholder, value): (&str, &str)| format!(" {}={value}", placeholder.trim_matches(['{', '}']));
        let pairs: String = self.values(index).map(pair).collect();
        if pairs.is_empty() { pairs } else { format!(" with{pairs}") }
    }
}

#[test]
fn every_combination_comes_once() {
    let words = super::split("-D A={0,1} -DB={x,y,z} -DC={A} -Fo {A}{B}.spv").unwrap();
    let line = Permutations::new(words).unwrap();
    let outputs: Vec<_> = (0..line.count()).map(|index| line.arguments(index).pop().unwrap()).collect();
    assert_eq!(outputs, ["0x.spv", "0y.spv", "0z.spv", "1x.spv", "1y.spv", "1z.spv"]);
    assert_eq!(line.arguments(4).join(" "), "-D A=1 -DB=y -DC=1 -Fo 1y.spv");
    assert_eq!(line.describe(4), " with A=1 B=y");
}
