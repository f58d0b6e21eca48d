/* Preloaded into a process, this sees each sync and each write.
 *
 * With SYNC_DELAY_MS in the environment, every sync takes that much longer, as on an SD card.
 * With a hook, the hook is asked first, and returns 0 or an errno to fail with. No real sync is made then.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { SYNC, WRITE };
static int (*hook)(int kind, int descriptor);

void set_disk_hook(int (*given)(int, int)) { hook = given; }

static int asked(int kind, int descriptor) {
    int error = hook(kind, descriptor);
    if (error) errno = error;
    return error ? -1 : 0;
}

static int synced(const char *name, int descriptor) {
    if (hook) return asked(SYNC, descriptor);
    const char *delay_ms = getenv("SYNC_DELAY_MS");
    if (delay_ms) usleep(atoi(delay_ms) * 1000);
    return ((int (*)(int))dlsym(RTLD_NEXT, name))(descriptor);
}

int fsync(int descriptor) { return synced("fsync", descriptor); }

int fdatasync(int descriptor) { return synced("fdatasync", descriptor); }

ssize_t write(int descriptor, const void *data, size_t size) {
    static ssize_t (*real)(int, const void *, size_t);
    if (!real) real = dlsym(RTLD_NEXT, "write");
    return hook && asked(WRITE, descriptor) ? -1 : real(descriptor, data, size);
}

ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t offset) {
    static ssize_t (*real)(int, const void *, size_t, off64_t);
    if (!real) real = dlsym(RTLD_NEXT, "pwrite64");
    return hook && asked(WRITE, descriptor) ? -1 : real(descriptor, data, size, offset);
}
