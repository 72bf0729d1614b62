/* Large atomic objects, for a program with one thread. libatomic's versions take a lock, which a
 * call that crashes inside one would leave locked for every later case. */
#include <string.h>

#ifdef __GNUC__

void load_atomic(size_t size, const void *object, void *value, int order) __asm__("__atomic_load");
void store_atomic(size_t size, void *object, const void *value,
                  int order) __asm__("__atomic_store");

void load_atomic(size_t size, const void *object, void *value, int order)
{
    (void)order;
    memcpy(value, object, size);
}

void store_atomic(size_t size, void *object, const void *value, int order)
{
    (void)order;
    memcpy(object, value, size);
}

#ifdef __SIZEOF_INT128__

__int128 load_atomic_16(const void *object, int order) __asm__("__atomic_load_16");
void store_atomic_16(void *object, __int128 value, int order) __asm__("__atomic_store_16");

__int128 load_atomic_16(const void *object, int order)
{
    __int128 value = 0;

    load_atomic(sizeof value, object, &value, order);
    return value;
}

void store_atomic_16(void *object, __int128 value, int order)
{
    store_atomic(sizeof value, object, &value, order);
}

#endif
#endif
