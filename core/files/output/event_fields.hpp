#pragma once

// The names in proto/larmor/v1/events.proto that the solver reads as well as writes.
namespace larmor::event_field {

inline constexpr char attempt[] = "attempt";
inline constexpr char sequence[] = "sequence";

inline constexpr char started[] = "started";
inline constexpr char solver_version[] = "solverVersion";
inline constexpr char nonlinear[] = "nonlinear";
inline constexpr char time_step[] = "timeStep";
inline constexpr char start_time[] = "startTime";
inline constexpr char end_time[] = "endTime";

inline constexpr char resolved[] = "resolved";
inline constexpr char parameters[] = "parameters";

inline constexpr char report[] = "report";
inline constexpr char simulated_time[] = "simulatedTime";
inline constexpr char fluxes[] = "fluxes";
inline constexpr const char* kinds_of_flux[] = {"particle", "energy", "momentum"};
inline constexpr char eigenvalue[] = "eigenvalue";
inline constexpr char frequency[] = "frequency";
inline constexpr char growth_rate[] = "growthRate";
inline constexpr char spread[] = "spread";

inline constexpr char finished[] = "finished";
inline constexpr char outcome[] = "outcome";
inline constexpr char message[] = "message";

}  // namespace larmor::event_field
