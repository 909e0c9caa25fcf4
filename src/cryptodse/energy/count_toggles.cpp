// Counts the toggles of each net in sampled cycles, glitches included. `toggles.py` has the formats.
//
//     count_toggles CIRCUIT SAMPLES COUNTS WEIGHT_OF_KIND_0 WEIGHT_OF_KIND_1
//
// A cycle starts with the circuit at rest, and sets its sampled bits to their next values at time
// 0. Gates are in topological order, so one pass gives each net all its edges. Delays are inertial:
// a pulse that is shorter than a gate's delay does not leave that gate.

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr int FOLLOWER = 2;  // the kind of a line that only ends the sample before it

struct Input {
  int net;
  float delay;
};

struct Gate {
  int output;
  std::string truth_table;
  std::vector<Input> inputs;
};

// A flip-flop has the net of its `data` input and a clock `domain`. Other bits have -1 for both.
struct Bit {
  int net, data, domain;
};

struct Net {
  bool value = false;  // at rest
  int first_edge = 0, edge_count = 0;
};

struct Counts {
  double toggles = 0, settled_toggles = 0, cycles_high = 0;
};

std::vector<Gate> gates;
std::vector<Bit> bits;
std::vector<Net> nets;
std::vector<float> edges;  // their times, net after net

std::vector<Counts> counts;
std::vector<double> busy_cycles;  // for each domain, those in which a flip-flop changes
long changed_flip_flops, wrong_flip_flops;

void read_circuit(std::istream &file) {
  size_t net_count, gate_count, bit_count, domain_count;
  file >> net_count >> gate_count >> bit_count >> domain_count;
  nets.resize(net_count);
  counts.resize(net_count);
  gates.resize(gate_count);
  bits.resize(bit_count);
  busy_cycles.resize(domain_count);
  nets[1].value = true;
  for (Gate &gate : gates) {
    size_t input_count;
    file >> gate.output >> gate.truth_table >> input_count;
    gate.inputs.resize(input_count);
    for (Input &input : gate.inputs) file >> input.net >> input.delay;
  }
  for (Bit &bit : bits) file >> bit.net >> bit.data >> bit.domain;
}

bool bit_of(const std::string &hex, size_t place) {
  char digit = hex[hex.size() - 1 - place / 4];
  return (digit <= '9' ? digit - '0' : digit - 'a' + 10) >> place % 4 & 1;
}

unsigned row_at_rest(const Gate &gate) {
  unsigned row = 0;
  for (size_t pin = 0; pin < gate.inputs.size(); pin++) row |= nets[gate.inputs[pin].net].value << pin;
  return row;
}

void settle(const std::string &state) {
  for (size_t place = 0; place < bits.size(); place++)
    if (bits[place].net >= 0) nets[bits[place].net].value = bit_of(state, place);
  for (const Gate &gate : gates) nets[gate.output].value = gate.truth_table[row_at_rest(gate)] == '1';
}

// It also checks that the gates compute the state which the shadows took.
void launch(const std::string &state, double weight) {
  std::vector<bool> is_busy(busy_cycles.size());
  edges.assign(1, 0);
  for (size_t place = 0; place < bits.size(); place++) {
    const Bit &bit = bits[place];
    if (bit.net < 0) continue;
    bool value = bit_of(state, place), changes = value != nets[bit.net].value;
    nets[bit.net].edge_count = changes;
    if (bit.data < 0) continue;
    changed_flip_flops += changes;
    wrong_flip_flops += value != nets[bit.data].value;
    if (changes) is_busy[bit.domain] = true;
  }
  for (size_t domain = 0; domain < is_busy.size(); domain++) busy_cycles[domain] += weight * is_busy[domain];
}

void propagate(const Gate &gate) {
  static std::vector<std::pair<float, unsigned>> arrivals;  // a time and a pin
  arrivals.clear();
  for (unsigned pin = 0; pin < gate.inputs.size(); pin++) {
    const Net &net = nets[gate.inputs[pin].net];
    for (int edge = 0; edge < net.edge_count; edge++) arrivals.emplace_back(edges[net.first_edge + edge], pin);
  }
  if (arrivals.empty()) return;
  std::sort(arrivals.begin(), arrivals.end());

  size_t first = edges.size();
  unsigned row = row_at_rest(gate);
  for (auto [time, pin] : arrivals) {
    char before = gate.truth_table[row];
    row ^= 1 << pin;
    if (gate.truth_table[row] == before) continue;
    bool is_pending = edges.size() > first && edges.back() >= time;
    if (is_pending)
      edges.pop_back();
    else
      edges.push_back(time + gate.inputs[pin].delay);
  }
  nets[gate.output].first_edge = first;
  nets[gate.output].edge_count = edges.size() - first;
}

void count_cycle(const std::string &next_state, double weight) {
  launch(next_state, weight);
  for (const Gate &gate : gates) propagate(gate);
  for (size_t number = 0; number < nets.size(); number++) {
    Net &net = nets[number];
    if (net.value) counts[number].cycles_high += weight;
    if (!net.edge_count) continue;
    counts[number].toggles += weight * net.edge_count;
    counts[number].settled_toggles += weight * (net.edge_count % 2);
    net = {net.value != (net.edge_count % 2)};
  }
}

}  // namespace

int main(int, char **arguments) {
  std::ifstream circuit(arguments[1]), samples(arguments[2]);
  std::ofstream output(arguments[3]);
  const double weights[] = {std::stod(arguments[4]), std::stod(arguments[5])};
  read_circuit(circuit);

  int kind, kind_before = FOLLOWER;
  for (std::string state; samples >> kind >> state; kind_before = kind) {
    if (kind_before == FOLLOWER)
      settle(state);
    else
      count_cycle(state, weights[kind_before]);
  }

  output.precision(12);
  output << changed_flip_flops << ' ' << wrong_flip_flops << '\n';
  for (double cycles : busy_cycles) output << cycles << ' ';
  output << '\n';
  for (const Counts &net : counts) output << net.toggles << ' ' << net.settled_toggles << ' ' << net.cycles_high << '\n';
  output.close();
  return !circuit || !samples.eof() || !output;
}
