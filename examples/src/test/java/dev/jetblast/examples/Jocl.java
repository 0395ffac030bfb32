package dev.jetblast.examples;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;

/** A context and a queue on the first OpenCL device, as a user of JOCL makes them. */
public final class Jocl {
  public final cl_command_queue queue;
  private final cl_context context;

  @SuppressWarnings("deprecation") // It is the call that every version of OpenCL has.
  public Jocl() {
    // Jetblast loads PoCL in a way that leaves the JVM its signals.
    var _ = Device.whyUnavailable(Backend.OPENCL);
    CL.setExceptionsEnabled(true);
    cl_platform_id[] platform = new cl_platform_id[1];
    CL.clGetPlatformIDs(1, platform, null);
    cl_device_id[] device = new cl_device_id[1];
    CL.clGetDeviceIDs(platform[0], CL.CL_DEVICE_TYPE_ALL, 1, device, null);
    context = CL.clCreateContext(null, 1, device, null, null, null);
    queue = CL.clCreateCommandQueue(context, device[0], 0, null);
  }

  public cl_mem upload(float... values) {
    return CL.clCreateBuffer(
        context,
        CL.CL_MEM_COPY_HOST_PTR,
        (long) Sizeof.cl_float * values.length,
        Pointer.to(values),
        null);
  }

  float[] download(cl_mem memory, int length) {
    float[] values = new float[length];
    CL.clEnqueueReadBuffer(
        queue, memory, true, 0, (long) Sizeof.cl_float * length, Pointer.to(values), 0, null, null);
    return values;
  }
}
