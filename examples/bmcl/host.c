/* The game of host.s, in C. Only `linux_call` is for Linux.
 *
 *   opsmith compile guard.bmcl
 *   m68k-linux-gnu-as --mri -m68030 guard.s -o guard.o
 *   m68k-linux-gnu-gcc -m68030 -O2 -ffreestanding -nostdlib -static host.c guard.o -o game
 *   qemu-m68k -cpu m68030 ./game
 */
#define BMCL_BRIDGES
#include "guard.bmcl.h"

static void linux_call(long number, long first, const void *second, long third)
{
    register long d0 __asm__("d0") = number, d1 __asm__("d1") = first, d3 __asm__("d3") = third;
    register const void *d2 __asm__("d2") = second;
    __asm__ volatile("trap #0" : "+d"(d0) : "d"(d1), "d"(d2), "d"(d3) : "memory");
}

#define PRINT(text) linux_call(4, 1, text "\n", sizeof text)

void bmcl_game_turn(struct bmcl_instance *self, long degrees)
{
    if (degrees == 45 || degrees == 45 + 180)
        PRINT("turn");
}

void bmcl_game_forward(struct bmcl_instance *self, long distance) { PRINT("forward"); }
void bmcl_game_fire(struct bmcl_instance *self) { PRINT("fire"); }
void bmcl_game_stop(struct bmcl_instance *self) { PRINT("stop"); }
long bmcl_game_playerangle(struct bmcl_instance *self) { return 45; }

void _start(void)
{
    static const long events[] = {
        bmcl_event_init,      bmcl_event_seeplayer, bmcl_event_endturn,
        bmcl_event_playerhit, bmcl_event_playerhit, bmcl_event_playerhit,
        bmcl_event_seeplayer, bmcl_event_endturn,   bmcl_event_moveobstruct,
    };
    static long memory[bmcl_size_guard / sizeof(long)];
    struct bmcl_instance *guard = (struct bmcl_instance *)memory;

    guard->table = bmcl_toplevel[bmcl_index_guard].table;
    guard->energy = 100;
    for (unsigned next = 0; next < sizeof events / sizeof *events; next++)
        bmcl_raise(guard, events[next]);
    linux_call(1, BMCL_AT(guard, bmcl_var_guard__wounds) != 3, 0, 0);
}
