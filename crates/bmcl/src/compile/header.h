/* The game's side of a BMCL script, written by opsmith. Edit the script, not this file. */
#ifndef BMCL_H
#define BMCL_H

#ifdef __GNUC__
#define BMCL_SYMBOL(name) __asm__(#name)
#else
#define BMCL_SYMBOL(name)
#endif

/* An entry of a table. It takes the instance in a6, so C cannot call it directly. */
typedef void (*bmcl_handler)(void);

/* How every instance begins. A new one is all zeros but for these, and must not move. */
struct bmcl_instance {
    const bmcl_handler *table;
    long energy;
};

/* The list of objects ends with a null name. */
struct bmcl_object {
    const char *name;
    const bmcl_handler *table;
};
extern const struct bmcl_object bmcl_toplevel[] BMCL_SYMBOL(bmcl_toplevel);
extern const unsigned long bmcl_sizes[] BMCL_SYMBOL(bmcl_sizes);

/* A field or variable of an instance, by its offset. */
#define BMCL_AT(instance, offset) (*(long *)((char *)(instance) + (offset)))

#if defined(__GNUC__) && defined(__m68k__)
/* Raises an event, given by its offset. Never call it while a handler of the instance runs. */
static __inline__ void bmcl_raise(struct bmcl_instance *instance, long event)
{
    bmcl_handler handler = *(const bmcl_handler *)((const char *)instance->table + event);
    if (handler) {
        register bmcl_handler entry __asm__("a0") = handler;
        register struct bmcl_instance *self __asm__("a1") = instance;
        __asm__ volatile("move.l %%a6,-(%%sp)\n\tmovea.l %1,%%a6\n\tjsr (%0)\n\tmovea.l (%%sp)+,%%a6"
                         : "+a"(entry), "+a"(self)
                         :
                         : "d0", "d1", "cc", "memory");
    }
}
#endif

#define BMCL_PUSH(source) "\tmove.l %" #source ",-(%sp)\n"
#define BMCL_BRIDGE(routine, pushes, function, bytes)                       \
    __asm__(".text\n\t.even\n\t.globl " #routine "\n" #routine ":\n" pushes \
            "\tjsr " #function "\n\tlea " #bytes "(%sp),%sp\n\trts")
