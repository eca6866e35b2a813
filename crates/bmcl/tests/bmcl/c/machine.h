/* What the C state machines share. They get the same help as compiled scripts do: the game
 * dispatches through a table for each object and skips null entries, and no code is spent on a
 * state that makes no difference.
 *
 * With REGISTERS they even get the calling convention of compiled scripts, which takes
 * extensions of GCC: the instance stays in a register, and arguments go in d0 and d1.
 */
#include "script.bmcl.h"

struct instance {
    const void *table;
    long energy;
};

#ifdef REGISTERS

register struct instance *current __asm__("a6");
#define HANDLER(name) static void name(void)
#define self ((SELF *)current)
#define PASS

#define CALL(name, ...)                                                                     \
    register long result __asm__("d0");                                                     \
    __asm__ volatile("jsr game_" #name : "=d"(result) : __VA_ARGS__ : "d1", "a0", "a1", "cc", "memory"); \
    return result
#define ROUTINE0(type, name) static inline long name##_(void) { CALL(name); }
#define ROUTINE1(type, name) \
    static inline long name##_(long first) { register long d0 __asm__("d0") = first; CALL(name, "d"(d0)); }
#define GAME(name, ...) name##_(__VA_ARGS__)

static inline void raise_(long target, long event)
{
    register long d0 __asm__("d0") = target, d1 __asm__("d1") = event;
    __asm__ volatile("jsr game_raise" : "+d"(d0), "+d"(d1) : : "a0", "a1", "cc", "memory");
}

#else

#define HANDLER(name) static void name(void *current)
#define self ((SELF *)current)
#define PASS current

#define ROUTINE0(type, name) type c_##name(void *instance);
#define ROUTINE1(type, name) type c_##name(void *instance, long first);
#define GAME(name, ...) c_##name(current __VA_OPT__(,) __VA_ARGS__)

void c_raise(void *instance, long target, long event);

#endif

ROUTINE0(void, stop)
ROUTINE0(void, fire)
ROUTINE0(void, open)
ROUTINE0(void, close)
ROUTINE0(void, remove)
ROUTINE0(long, playerangle)
ROUTINE1(void, turn)
ROUTINE1(void, forward)
ROUTINE1(void, pause)
ROUTINE1(void, sound)
ROUTINE1(void, light)
ROUTINE1(void, heal)
ROUTINE1(void, givekey)
ROUTINE1(long, random)
ROUTINE1(long, haskey)

#define TABLE(name) static const bmcl_handler name[bmcl_table_size / 4]
#define ON(event, handler) [bmcl_event_##event / 4] = (bmcl_handler)handler
