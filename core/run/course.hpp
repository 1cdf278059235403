#pragma once

#include "files/checkpoint/resumption.hpp"
#include "run/input_files.hpp"

namespace larmor {

// What a command does with what its directory already holds. docs/restart.md states the rules.
struct Course {
  // In the order of proto/larmor/v1/plan.proto.
  enum class Beginning { start, go_on, start_again, no_step };
  enum class Earlier { stay, copy, move, remove };

  // The part that every rank needs.
  struct Stepping {
    Beginning beginning = Beginning::start;
    Resumption from;  // with this command's end
    int step_division = 1;
    bool has_new_physics = false;  // that the state has yet to feel
    bool seeks_modes = false;      // with EIGEN_MODES, and so has no time and no checkpoint
    bool was_interrupted = false;  // at the state that it goes on from
    bool is_carried = false;       // from the record's origin
  };

  Stepping stepping;
  Earlier earlier = Earlier::stay;  // what becomes of results that are in the way
  std::string earlier_folder;
  std::vector<KeyChange> changes;
  std::vector<const Key*> sensitivities;  // that a search is to give
  RunRecord record;                       // once the command has begun
};

// Plans a command. Only the root does, and nothing is written.
class CoursePlanner {
 public:
  CoursePlanner(const Options& options, const InputFiles& input, const Model& model)
      : options_(options),
        input_(input),
        model_(model),
        physics_(physics_of(model.parameters, model.plasma)) {}

  // The checkpoints that the command may use. Throws InputError if it must refuse them.
  Survey survey(const CheckpointStore& store) const;

  // From one of them, or with null from the initial condition or another run. Throws InputError if
  // that run cannot be used, or if the physics has changed and there is no step to take.
  Course plan(const Candidate* candidate) const;

 private:
  Course plan_mode_search() const;
  void check_origin(const CheckpointStore& store) const;
  bool has_new_origin() const;
  std::optional<OriginRecord> origin_to_carry() const;
  bool begins_anew() const { return options_.begins_anew() || has_new_origin(); }
  const Physics& last_physics() const;
  RunRecord record_until(double time, Offset rows) const;
  Course::Stepping stepping_from(const Candidate* candidate, double time,
                                 const std::vector<Stretch>& stretches) const;
  void choose_end(Position& position) const;
  bool has_reached_end(const Position& position, const Candidate* candidate) const;
  void set_earlier_aside(Course& course, bool goes_on) const;
  Course::Earlier fate_of_earlier(const Position& position, bool goes_on) const;
  [[noreturn]] void refuse(const std::vector<KeyChange>& changes) const;

  const Options& options_;
  const InputFiles& input_;
  const Model& model_;
  Physics physics_;
};

// What the user is told before the first step, a sentence each.
std::vector<std::string> remarks_on(const Course& course);

// All of the course, for --check.
std::string describe(const Course& course);

}  // namespace larmor
